#include "driver/check/gate.hpp"

#include "driver/check/advice.hpp"
#include "driver/check/changes.hpp"
#include "driver/check/edits.hpp"
#include "support/error.hpp"

namespace fpmatrix::check {
namespace {

/// Returns the record to compare each build with. A build gets the record of the same name, and the
/// other builds get the remaining records in order. If there is only one record, all builds get it.
/// Throws Error if the pairing is ambiguous.
std::vector<const Record*> records_for(const Strings& builds, const std::vector<Record>& records) {
  std::vector<const Record*> met(builds.size());
  std::vector<const Record*> spare;
  Strings titles;
  for (const Record& record : records) {
    titles.push_back(shell_join({record.title()}));
    const auto named = std::find(builds.begin(), builds.end(), record.name);
    if (named == builds.end()) spare.push_back(&record);
    if (named != builds.end()) met[named - builds.begin()] = &record;
  }
  const bool pairs_off = std::count(met.begin(), met.end(), nullptr) == std::ssize(spare);
  auto next = spare.begin();
  for (std::size_t i = 0; i < builds.size(); ++i) {
    if (met[i] != nullptr) continue;
    if (!pairs_off && records.size() > 1) {
      throw Error("it is not clear which of the baseline's builds ({}) '{}' is to be held to",
                  join(titles, ", "), builds[i]);
    }
    met[i] = pairs_off ? *next++ : records.data();
  }
  return met;
}

template <class Test>
void set_status(CheckOutcome& outcome, ChangeStatus status, const Test& applies) {
  for (InputChange& change : outcome.changes) {
    if (applies(change)) change.status = status;
  }
}

/// Returns today's outputs that can be held to the record. An output that the user did not name is
/// left out if the record lacks it, and is empty if the run no longer gives it.
RecordedOutputs comparable_outputs(const Record& then, const Record& now) {
  RecordedOutputs outputs = now.outputs;
  std::erase_if(outputs, [&](const auto& output) {
    return now.is_unnamed(output.first) && !then.outputs.contains(output.first);
  });
  for (const std::string& name : then.unnamed_outputs.value_or(Strings())) {
    if (!now.outputs.empty()) outputs.try_emplace(name);
  }
  return outputs;
}

}  // namespace

Gate::Gate(CheckedSubject& subject, const InputScanner& scanner, Budget budget)
    : subject_(subject), inputs_(scanner), budget_(std::move(budget)) {
  budget_.formats = subject.formats();
}

Strings Gate::register_builds(Strings builds) {
  Strings names;
  for (std::string& build : builds) {
    if (build.empty() && !subject_.has_own_build()) {
      throw Error("only a project has a build of its own; give the project, or --with a build");
    }
    try {
      if (!build.empty()) build = subject_.add_build(build);
    } catch (const Error& error) {
      throw Error("the build '{}' cannot be made: {}; --with names another", build, error.what());
    }
    if (contains(names, build)) throw Error("--with '{}' is given twice", build);
    names.push_back(build);
  }
  return names;
}

Moves Gate::moves(const Record& before, const ObservedBuild& after) const {
  Moves found = find_moves(before.outputs, comparable_outputs(before, after.record), budget_,
                           before.tolerances);
  if (after.failure.empty()) return found;
  found.first.insert(found.first.begin(), {"the run", 0, "exit status 0", after.failure});
  ++found.count;
  return found;
}

ResultPredicate Gate::same_as(const ObservedBuild& seen) const {
  return [this, &seen](const ObservedBuild& other) {
    return seen.failure == other.failure &&
           find_moves(seen.record.outputs, comparable_outputs(seen.record, other.record), budget_,
                      seen.record.tolerances)
                   .count == 0;
  };
}

std::optional<Move> Gate::first_unrepeatable_result(const ObservedBuild& seen) const {
  for (const RecordedOutputs& repeat : seen.repeats) {
    const Moves found = find_moves(seen.record.outputs, repeat, budget_, seen.record.tolerances);
    if (found.count > 0) return found.first.front();
  }
  return std::nullopt;
}

Baseline Gate::record(Strings builds, const std::optional<Deadline::Time>& tolerances_until,
                      Strings& notes) {
  builds = register_builds(builds);
  if (builds.empty()) {
    if (!subject_.has_own_build()) {
      throw Error("name a build to record, as in --with '{}'",
                  subject_.kind() == "kernels" ? "gcc,opt=O2" : "gcc -O2");
    }
    builds.emplace_back();
  }
  Baseline baseline{subject_.kind()};
  if (tolerances_until) baseline.digits = subject_.show_all_digits(builds.front());
  for (const std::string& build : builds) {
    ObservedBuild seen = subject_.observe(build, true);
    if (tolerances_until && seen.failure.empty())
      seen.record.tolerances = subject_.measure_tolerances(seen.record, *tolerances_until, notes);
    const Record& record = baseline.builds.emplace_back(seen.record);
    if (!seen.failure.empty()) {
      throw Error("nothing was recorded: with {}, the run failed ({})\n{}", record.title(),
                  seen.failure, seen.errors);
    }
    if (const auto move = first_unrepeatable_result(seen)) {
      throw Error(
          "nothing was recorded: with {}, a result moves between runs of one executable\n  {}\n"
          "--ignore leaves out its line, --ulp allows for it, and fpmatrix explain looks for the "
          "cause",
          record.title(), move->text());
    }
    if (!holds_results(record.outputs)) {
      throw Error("nothing was recorded: with {}, the program prints no number to check",
                  record.title());
    }
    for (const std::string& note : advice_on_recording(seen, budget_)) {
      if (!contains(notes, note)) notes.push_back(note);
    }
  }
  baseline.dependencies = inputs_.dependencies();
  return baseline;
}

void Gate::check(const Baseline& baseline, Strings builds, std::vector<CheckOutcome>& outcomes) {
  if (baseline.subject != subject_.kind()) {
    throw Error("the baseline is of {}, and what was given is {}", baseline.subject,
                subject_.kind());
  }
  builds = register_builds(builds);
  const std::vector<const Record*> records = records_for(builds, baseline.builds);
  for (std::size_t i = 0; i < builds.size(); ++i) {
    outcomes.push_back(check_build(baseline, *records[i], builds[i], outcomes.size()));
  }
}

void Gate::explain(const Baseline& baseline, Deadline::Time deadline,
                   std::vector<CheckOutcome>& outcomes) {
  const Deadline limit(deadline);
  for (const auto& [index, then, now] : moved_) {
    CheckOutcome& outcome = outcomes[index];
    try {
      if (!try_recorded_build(*then, now, outcome)) try_edits(baseline, *then, now.record, outcome);
    } catch (const Interrupted&) {
      outcome.notes.emplace_back("the search for the cause was ended early");
    }
  }
}

CheckOutcome Gate::check_build(const Baseline& baseline, const Record& then,
                               const std::string& build, std::size_t index) {
  ObservedBuild now = subject_.observe(build, false);
  for (const auto& [name, lines] : now.record.outputs) {
    if (!then.outputs.contains(name) && !now.record.is_unnamed(name)) {
      throw Error("the baseline holds nothing for {}; --record it again", name);
    }
  }
  CheckOutcome outcome{now.record.title(), moves(then, now), build_changes(then, now.record)};
  if (outcome.changes.empty() && then.headers != now.record.headers) {
    outcome.changes.push_back({"headers", "those of the system or of a library"});
  }
  append(outcome.changes, other_changes(baseline.dependencies, inputs_.dependencies()));
  for (const auto& [name, lines] : then.outputs) {
    if (now.failure.empty() && !now.record.outputs.contains(name) && !then.is_unnamed(name)) {
      outcome.notes.push_back(name + " is in the baseline, and was not checked");
    }
  }
  std::optional<Move> noise;
  if (outcome.moved() && now.failure.empty()) {
    // Repeat the run to detect timings. A timer may have printed the same value in every recorded
    // run, and so not be masked in the baseline.
    now = subject_.observe(build, true);
    now.record.tolerances = then.tolerances;
    noise = first_unrepeatable_result(now);
    const std::string first = outcome.moves.first.front().text();
    if (!noise) outcome.moves = moves(then, now);
    if (!outcome.moved()) outcome.notes.push_back("taken for a timing or the like: " + first);
  }
  if (!outcome.moved()) {
    // Release 0.1.0 masked some numbers for their labels alone. Repeated runs show which.
    if (has_masks(then.outputs) && !then.unnamed_outputs && now.repeats.empty())
      now = subject_.observe(build, true);
    append(outcome.notes, advice_on_coverage(then, now));
    return outcome;
  }
  if (!now.errors.empty()) outcome.notes.push_back("the run said: " + now.errors);
  if (noise) {
    outcome.notes.push_back("a result moves between runs of one executable: " + noise->text());
    return outcome;
  }
  append(outcome.notes, advice_on_moves(outcome.moves, budget_));
  moved_.push_back({index, &then, std::move(now)});
  return outcome;
}

/// Makes the recorded build from today's source. Returns true if the change of compiler or flags is
/// the whole cause.
bool Gate::try_recorded_build(const Record& then, const ObservedBuild& now, CheckOutcome& outcome) {
  const auto of_build = std::mem_fn(&InputChange::is_of_build);
  if (std::none_of(outcome.changes.begin(), outcome.changes.end(), of_build)) return false;
  ObservedBuild old;
  try {
    old = subject_.observe_recorded(then, now.record);
  } catch (const Error& error) {
    outcome.notes.push_back(fmt::format("the recorded build cannot be made: {}", error.what()));
    return false;
  }
  const ObservedBuild recorded{then};
  const bool restores = same_as(recorded)(old);
  if (!restores && same_as(now)(old)) {
    outcome.proofs.emplace_back("the recorded build, made again today, gives today's results");
    set_status(outcome, ChangeStatus::cleared, of_build);
    return false;
  }
  outcome.proofs.push_back(fmt::format(
      "the recorded build, made again today, gives {}",
      restores ? "the baseline's results" : "neither today's results nor the baseline's"));
  if (restores) set_status(outcome, ChangeStatus::cleared, std::not_fn(of_build));
  try {
    subject_.explain_builds(then, now.record, same_as(restores ? recorded : old), same_as(now),
                            outcome);
  } catch (const Error& error) {
    outcome.notes.push_back(fmt::format("the two builds were not explained: {}", error.what()));
  }
  const bool explained = outcome.explanation && outcome.explanation->verdict == "explained";
  // If both the compiler and the flags changed, either may have had no effect.
  if ((restores || explained) &&
      std::count_if(outcome.changes.begin(), outcome.changes.end(), of_build) == 1) {
    set_status(outcome, ChangeStatus::confirmed, of_build);
  }
  return restores;
}

void Gate::try_edits(const Baseline& baseline, const Record& then, const Record& now,
                     CheckOutcome& outcome) {
  const Facts& recorded = baseline.dependencies.sources;
  if (edited_sources(recorded, inputs_.dependencies().sources).empty()) return;
  outcome.edits = changed_lines(recorded, inputs_);
  if (!holds_results(now.outputs)) return;
  const ResultPredicate holds = [&](const ObservedBuild& seen) {
    return moves(then, seen).count == 0;
  };
  try {
    if (!subject_.narrow_edits(now, recorded, holds, outcome)) return;
  } catch (const Error& error) {
    outcome.notes.push_back(fmt::format("the edits were not tried: {}", error.what()));
    return;
  }
  Strings files;
  for (const explain::BlamedLine& edit : outcome.edits) {
    if (!contains(files, edit.file)) files.push_back(edit.file);
  }
  for (InputChange& change : outcome.changes) {
    if (change.kind == "source") {
      change = {change.kind, join(files, ", "), ChangeStatus::confirmed};
    } else if (change.status == ChangeStatus::suspected) {
      change.status = ChangeStatus::cleared;
    }
  }
}

}  // namespace fpmatrix::check
