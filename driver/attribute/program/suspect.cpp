#include "driver/attribute/program/suspect.hpp"

#include <cmath>

#include "driver/attribute/flags/flag_choices.hpp"
#include "driver/attribute/flags/trigger_search.hpp"
#include "driver/attribute/flags/unknown_flags.hpp"
#include "driver/attribute/program/naming.hpp"

namespace fpmatrix::explain {
namespace {

FlagExperiment experiment_on_a(ProgramExperiments& experiments) {
  return [&experiments](const Choices& choices, const Choices* next) {
    const Recipe later = next != nullptr ? experiments.edit(experiments.a(), *next) : Recipe();
    return experiments.changes(experiments.edit(experiments.a(), choices),
                               next != nullptr ? &later : nullptr);
  };
}

bool shows_either_way(CodeView& code, const std::string& mechanism, const Recipe& one,
                      const Recipe& other) {
  return evidence_in(code, mechanism, one, other) || evidence_in(code, mechanism, other, one);
}

/// Finds flags that make A's compiler do what B's compiler does by default. Such flags count only
/// where they give exactly B's values.
std::vector<Trigger> imitating_triggers(ProgramExperiments& experiments,
                                        const std::vector<Start>& starts, const Changes& of_b) {
  const FlagExperiment plain = experiment_on_a(experiments);
  const FlagExperiment imitation = [&](const Choices& choices, const Choices* next) {
    auto changes = plain(choices, next);
    if (changes) {
      std::erase_if(*changes, [&](const program::Change& change) {
        return !std::binary_search(of_b.begin(), of_b.end(), change);
      });
    }
    return changes;
  };
  const Strings allowed = allowed_mechanisms(experiments, experiments.b());
  for (const Start& start : starts) {
    const bool is_allowed =
        experiments.has_two_architectures() || contains(allowed, start.mechanism);
    if (!is_allowed || !start.flags.front().starts_with('-')) continue;
    Choices edits;
    for (const std::string& flag : start.flags) {
      edits.push_back(choice_of(flag, experiments.rules(experiments.a())));
    }
    const auto changes = imitation(edits, nullptr);
    if (changes && !changes->empty()) return find_triggers(edits, {}, of_b, imitation);
  }
  return {};
}

/// Treats an -mavx flag as a switch for reassociation if the program uses intrinsics. Such code
/// adds in as many lanes as it can, without any flag that permits it.
void count_width_as_switch(CodeView& code, Suspect& suspect) {
  if (suspect.has_switch() || !code.uses_intrinsics(suspect.with)) return;
  for (Choice& choice : suspect.trigger) {
    if (!choice.setting.starts_with("-mavx")) continue;
    choice.mechanisms = {"reassociation"};
    choice.rank = 0;
    choice.loosens = !choice.flag.starts_with("-mno-");
  }
}

/// A comparison becomes a minimum or a maximum only if both NaN and the sign of zero may be
/// ignored. Where the trigger has both flags, the outputs show which of the two matters.
void tell_nan_from_signed_zero(ProgramExperiments& experiments, Suspect& suspect) {
  Strings& candidates = suspect.candidates;
  const auto finite_math = std::find(candidates.begin(), candidates.end(), "finite-math");
  if (candidates.front() != "signed-zero" || finite_math == candidates.end()) return;
  const Outputs with = experiments.describe(suspect.with, suspect.moved);
  const Outputs without = experiments.describe(suspect.without, suspect.moved);
  bool has_nan = false;
  bool has_other_sign = false;
  for (std::size_t k = 0; k < std::min(with.first.size(), without.first.size()); ++k) {
    const double one = std::strtod(with.first[k].other.c_str(), nullptr);
    const double other = std::strtod(without.first[k].other.c_str(), nullptr);
    has_nan |= std::isnan(one) != std::isnan(other);
    has_other_sign |= one == -other && std::signbit(one) != std::signbit(other);
  }
  if (has_other_sign && !has_nan) return;
  std::rotate(candidates.begin(), finite_math, finite_math + 1);
  if (!has_nan) {
    suspect.cause.notes.emplace_back(
        "it needs both flags, and the outputs do not show whether a NaN or the sign of a zero "
        "matters");
  }
}

/// Sets the suspect's candidate mechanisms, and the build in which they act. They come from its
/// switch if it has one, and otherwise from the code.
void set_candidates(ProgramExperiments& experiments, CodeView& code, Suspect& suspect) {
  if (const Choice* key = key_of(suspect.trigger)) {
    suspect.candidates = mechanisms_of(suspect.trigger);
    tell_nan_from_signed_zero(experiments, suspect);
    suspect.cause.in_b = key->loosens;
    // A flag such as -ffp-contract=on can also allow less than A had.
    const std::string& likeliest = suspect.candidates.front();
    if (!attribute::is_circumstantial(likeliest) &&
        !evidence_in(code, likeliest, suspect.loose(), suspect.strict()) &&
        evidence_in(code, likeliest, suspect.strict(), suspect.loose())) {
      suspect.cause.in_b = !key->loosens;
    }
    return;
  }
  const Strings hinted = mechanisms_of(suspect.trigger);
  for (const bool in_b : {true, false}) {
    const Recipe& loose = in_b ? suspect.with : suspect.without;
    Strings mechanisms = allowed_mechanisms(experiments, loose);
    std::stable_partition(mechanisms.begin(), mechanisms.end(),
                          [&](const std::string& name) { return contains(hinted, name); });
    if (std::any_of(suspect.trigger.begin(), suspect.trigger.end(),
                    [](const Choice& choice) { return has_text(choice.flag, "openmp"); })) {
      mechanisms.insert(mechanisms.begin(), "reassociation");
    }
    for (const std::string& mechanism : mechanisms) {
      if (contains(suspect.candidates, mechanism)) continue;
      if (!evidence_in(code, mechanism, loose, in_b ? suspect.without : suspect.with)) continue;
      if (suspect.candidates.empty()) suspect.cause.in_b = in_b;
      suspect.candidates.push_back(mechanism);
    }
  }
}

}  // namespace

bool is_less_optimised(ProgramExperiments& experiments, const Suspect& suspect) {
  const auto is_as_written = [&](const Recipe& side) {
    return experiments.agree(side.with({"-O0"}), side, &suspect.moved);
  };
  return !is_as_written(suspect.without) && is_as_written(suspect.with);
}

std::vector<Start> likely_starts(ProgramExperiments& experiments, CodeView& code,
                                 std::vector<Start> starts) {
  std::erase_if(starts, [&](const Start& start) {
    return !shows_either_way(code, start.mechanism, experiments.a(), experiments.b());
  });
  return starts;
}

void weigh_candidates(ProgramExperiments& experiments, CodeView& code, Suspect& suspect) {
  count_width_as_switch(code, suspect);
  probe_unknown_flags(experiments, suspect);
  set_candidates(experiments, code, suspect);
}

Suspects find_suspects(ProgramExperiments& experiments, CodeView& code,
                       const std::function<void(Suspect&)>& on_found) {
  const Recipe& a = experiments.a();
  const Changes of_b = *experiments.changes(experiments.b());
  const Choices edits = choices_towards(experiments, code, a, experiments.b());
  const std::vector<Start> starts = likely_starts(experiments, code, experiments.rules(a).starts);
  std::vector<Choices> guesses;
  for (const Start& start : starts) {
    const Choices guess = choices_named(start, edits, experiments.rules(a));
    if (!guess.empty()) guesses.push_back(guess);
  }
  const FlagExperiment experiment = experiment_on_a(experiments);
  Suspects suspects;
  // Once B's output is accounted for, only a trigger of another mechanism is a further cause.
  bool seeks_rivals = false;
  Strings likeliest;
  const auto likeliest_mechanism = [&](Suspect suspect) {
    name_mechanism(experiments, code, suspect);
    return suspect.cause.mechanism;
  };
  const auto add = [&](Suspect suspect) {
    suspect.id = suspects.size();
    weigh_candidates(experiments, code, suspect);
    if (seeks_rivals &&
        (!suspect.has_switch() || contains(likeliest, likeliest_mechanism(suspect))))
      return;
    on_found(suspects.emplace_back(std::move(suspect)));
  };
  const auto is_enough = [&] {
    if (!std::all_of(suspects.begin(), suspects.end(), [](const Suspect& one) {
          return one.has_switch() && one.cause.in_b && !one.is_named;
        }))
      return true;
    Choices undoing;
    for (const Suspect& suspect : suspects) {
      likeliest.push_back(likeliest_mechanism(suspect));
      const Choices flags = undo_choices(experiments, experiments.b(), likeliest.back(), {});
      if (!flags.empty() && !contains(undoing, flags.front())) undoing.push_back(flags.front());
    }
    seeks_rivals =
        !undoing.empty() && !experiments.restores(experiments.edit(experiments.b(), undoing));
    return !seeks_rivals;
  };
  const auto add_trigger = [&](const Trigger& trigger) {
    const Choices typed = fewest_flags(trigger.all(), experiment);
    add({.without = experiments.edit(a, trigger.prerequisites),
         .with = experiments.edit(a, trigger.all()),
         .trigger = trigger.choices,
         .moved = trigger.moved,
         .cause = {.flags = appended_flags(typed), .drop = dropped_flags(typed)}});
  };
  find_triggers(edits, guesses, of_b, experiment, add_trigger, is_enough);
  if (suspects.empty() && experiments.has_two_compilers()) {
    // Another processor's instructions are examined as they are, wherever that can be done.
    const std::vector<Start>& imitated = experiments.has_two_architectures()
                                             ? experiments.rules(experiments.b()).imitations
                                             : starts;
    for (const Trigger& trigger : imitating_triggers(experiments, imitated, of_b))
      add_trigger(trigger);
  }
  if (suspects.empty()) add({a, experiments.b(), {}, program::places_of(of_b)});
  return suspects;
}

Places outputs_without_cause(ProgramExperiments& experiments, const Suspects& suspects) {
  Places left = program::places_of(*experiments.changes(experiments.b()));
  for (const Suspect& suspect : suspects)
    std::erase_if(left, [&](const program::OutputPlace& at) { return suspect.moved.contains(at); });
  return left;
}

std::optional<Suspect> suspect_within_b(ProgramExperiments& experiments, CodeView& code,
                                        const Places& outputs) {
  const Recipe& b = experiments.b();
  for (const std::string& mechanism : allowed_mechanisms(experiments, b)) {
    if (!evidence_in(code, mechanism, b, experiments.a())) continue;
    const Recipe undone = experiments.edit(b, narrowest_undoing(experiments, b, mechanism, {}));
    if (experiments.agree(undone, experiments.a(), &outputs))
      return Suspect{.without = undone, .with = b, .moved = outputs, .candidates = {mechanism}};
  }
  return std::nullopt;
}

void keep_lines(Suspect& suspect, const pin::Lines& lines, const fs::path& folder) {
  suspect.lines = lines;
  std::set<std::pair<std::string, int>> kept;
  for (const pin::Line& line : lines) kept.emplace(shown_path(line.file, folder), line.line);
  std::erase_if(suspect.cause.lines, [&](const BlamedLine& line) {
    return !kept.contains({line.file, line.line});
  });
  suspect.cause.functions.clear();
}

BlamedLine blamed_line(const pin::Line& line, bool confirmed, const fs::path& folder) {
  // A binary may name a source that is not here.
  const std::string source = fs::is_regular_file(line.file) ? read_file(line.file) : "";
  const auto lines = split_lines(source);
  const bool exists = line.line >= 1 && static_cast<std::size_t>(line.line) <= lines.size();
  std::string_view text = exists ? lines[line.line - 1] : "";
  if (text.ends_with('\r')) text.remove_suffix(1);
  BlamedLine blamed{shown_path(line.file, folder), line.line, std::string(text), confirmed};
  constexpr std::size_t most_lines_joined = 3;
  const bool is_fortran = program::language_of(line.file) == program::Language::fortran;
  for (std::size_t i = line.line - 1, joined = 0; i < lines.size() && joined++ < most_lines_joined;
       ++i) {
    const std::string_view part = trim(lines[i]);
    (blamed.statement += part) += ' ';
    if (is_fortran ? !part.ends_with('&') : part.find_first_of(";{}") != std::string::npos) break;
  }
  return blamed;
}

}  // namespace fpmatrix::explain
