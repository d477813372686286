#include "driver/attribute/program/suspect.hpp"

#include "driver/attribute/flags/flag_choices.hpp"
#include "driver/attribute/flags/trigger_search.hpp"
#include "driver/plan/catalog.hpp"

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
    if (!contains(allowed, start.mechanism) || !start.flags.front().starts_with('-')) continue;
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

/// Sets the suspect's candidate mechanisms, and the build in which they act. They come from its
/// switch if it has one, and otherwise from the code.
void set_candidates(ProgramExperiments& experiments, CodeView& code, Suspect& suspect) {
  if (const Choice* key = key_of(suspect.trigger)) {
    suspect.candidates = mechanisms_of(suspect.trigger);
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

struct MechanismEvidence {
  std::string mechanism;
  bool in_b = true;
  std::string evidence;
};

std::vector<MechanismEvidence> readings_of(CodeView& code, const Suspect& suspect,
                                           const pin::Lines& lines) {
  std::vector<MechanismEvidence> readings;
  for (const std::string& mechanism : suspect.candidates) {
    for (const bool turned : {false, true}) {
      const auto evidence =
          evidence_in(code, mechanism, turned ? suspect.strict() : suspect.loose(),
                      turned ? suspect.loose() : suspect.strict(), lines);
      if (evidence) readings.push_back({mechanism, suspect.cause.in_b != turned, *evidence});
      if (evidence || suspect.has_switch()) break;
    }
  }
  return readings;
}

/// Returns the evidence on the suspect's lines, or on their neighbours. Compilers list a fusion
/// under the addition's line and an estimate under its operand's, so the confirmed line can look as
/// if it had been folded away.
std::vector<MechanismEvidence> readings_on_lines(CodeView& code, Suspect& suspect) {
  const auto can_move = [](const MechanismEvidence& reading) {
    return plan::catalog().mechanism(reading.mechanism).moves_between_lines;
  };
  std::vector<MechanismEvidence> readings = readings_of(code, suspect, suspect.lines);
  if (!suspect.lines.empty() && std::none_of(readings.begin(), readings.end(), can_move)) {
    const pin::Lines wider = code.as_listed(suspect.with, suspect.without, suspect.lines);
    const std::vector<MechanismEvidence> around = readings_of(code, suspect, wider);
    if (readings.empty() || std::any_of(around.begin(), around.end(), can_move)) {
      readings = around;
      suspect.listed_under = wider;
    }
  }
  // An estimate removes the division too.
  if (std::any_of(readings.begin(), readings.end(),
                  [](auto& reading) { return reading.mechanism == "approximate-instruction"; }) &&
      !suspect.lines.empty()) {
    std::erase_if(readings, [](const MechanismEvidence& reading) {
      return reading.mechanism == "reciprocal";
    });
  }
  return readings;
}

/// Returns whether the side that computes less on the suspect's lines holds a result as a constant.
/// A folded comparison leaves no constant, but then it leaves no arithmetic either.
bool shows_folded_constant(CodeView& code, const Suspect& suspect, bool in_b) {
  const Recipe& folding = in_b ? suspect.with : suspect.without;
  const Recipe& computing = in_b ? suspect.without : suspect.with;
  std::set<std::string> known;
  for (const code::Instruction& one : code.whole(computing).instructions)
    known.insert(one.constant);
  const code::Instructions& all = code.whole(folding).instructions;
  // Code that sets the rounding mode itself also differs where the optimiser merely moves it.
  if (std::any_of(all.begin(), all.end(),
                  [](auto& one) { return one.mnemonic.ends_with("ldmxcsr"); }))
    return false;
  const auto is_new = [&](auto& one) {
    return !one.constant.empty() && !known.contains(one.constant);
  };
  const auto computes = [](const code::Instruction& one) {
    return one.operation == code::Operation::math_call ||
           (one.operation >= code::Operation::add && one.operation <= code::Operation::elementary);
  };
  const code::Instructions on_lines = code.side(folding, suspect.lines).instructions;
  return std::any_of(all.begin(), all.end(), is_new) ||
         std::none_of(on_lines.begin(), on_lines.end(), computes);
}

/// Returns the narrowest flags that undo the mechanism. Broader ones would undo others too.
Choices narrowest_undoing(const ProgramExperiments& experiments, const Recipe& recipe,
                          const std::string& mechanism, const std::set<std::string>& calls) {
  Choices undo_list = undo_choices(experiments, recipe, mechanism, calls);
  const auto first_kind = [&](const Choice& undo_flag) {
    return undo_flag.rank == undo_list.front().rank;
  };
  undo_list.erase(std::find_if_not(undo_list.begin(), undo_list.end(), first_kind),
                  undo_list.end());
  return undo_list;
}

/// Returns whether a second mechanism acts too, by trying the flag that undoes it, if it has one of
/// its own. A flag can permit more than it names: gfortran reassociates once zeros have no sign.
bool is_at_work_too(ProgramExperiments& experiments, const Suspect& suspect,
                    const std::string& mechanism) {
  const Choices undoing = narrowest_undoing(experiments, suspect.loose(), mechanism, {});
  const int trigger_rank = key_of(suspect.trigger)->rank;
  const auto is_specific = [&](const Choice& undo) {
    return undo.is_switch() && !undo.broad && undo.rank > trigger_rank;
  };
  if (undoing.empty() || !std::all_of(undoing.begin(), undoing.end(), is_specific)) return false;
  const Recipe undone = experiments.edit(suspect.loose(), undoing);
  return experiments.built(undone).ok() &&
         !experiments.agree(undone, suspect.loose(), &suspect.moved);
}

/// Decides between excess precision and double rounding. A line can round twice and also pass its
/// result on unrounded. Only a difference that remains once every variable is stored is double
/// rounding.
void tell_x87_effects_apart(ProgramExperiments& experiments, CodeView& code, Suspect& suspect) {
  Cause& cause = suspect.cause;
  if (cause.mechanism != "excess-precision" && cause.mechanism != "double-rounding") return;
  const Recipe stored = suspect.loose().with(experiments.rules(suspect.loose()).stores);
  const bool cured = experiments.agree(stored, suspect.strict(), &suspect.moved);
  const auto twice =
      cured || !experiments.agree(stored, suspect.loose(), &suspect.moved)
          ? std::nullopt
          : evidence_in(code, "double-rounding", stored, suspect.strict(), suspect.lines);
  if (twice) {
    cause.mechanism = "double-rounding";
    cause.evidence = *twice;
  } else if (cause.mechanism == "double-rounding") {
    cause.mechanism = "excess-precision";
    cause.evidence = evidence_in(code, cause.mechanism, suspect.loose(), suspect.strict())
                         .value_or("storing each x87 result at once changes the output");
  }
}

/// Pinning a line undoes every mechanism on it. If undoing the named one leaves a difference, this
/// moves the lines on which another acts to a suspect of their own.
void split_pinned_lines(ProgramExperiments& experiments, CodeView& code, Suspect& suspect,
                        Suspects& others) {
  const auto undone = [&](const Recipe& recipe, const std::string& mechanism) {
    return experiments.edit(recipe, narrowest_undoing(experiments, recipe, mechanism,
                                                      code.calls(suspect.strict(), suspect.lines)));
  };
  const auto is_cured = [&](const Recipe& recipe) {
    return experiments.agree(recipe, suspect.strict(), &suspect.moved);
  };
  // One flag that permits one mechanism cannot start two.
  if (suspect.lines.size() < 2 || (suspect.trigger.size() == 1 && suspect.candidates.size() == 1))
    return;
  const Recipe without_first = undone(suspect.loose(), suspect.cause.mechanism);
  if (!experiments.built(without_first).ok() || is_cured(without_first)) return;
  for (const std::string& mechanism : allowed_mechanisms(experiments, without_first)) {
    pin::Lines theirs = suspect.lines;
    std::erase_if(theirs, [&](const pin::Line& line) {
      return !evidence_in(code, mechanism, without_first, suspect.strict(), {line}) ||
             code.differs(suspect.loose(), without_first, line);
    });
    if (mechanism == suspect.cause.mechanism || theirs.empty() || theirs == suspect.lines ||
        !is_cured(undone(without_first, mechanism))) {
      continue;
    }
    Suspect& other = others.emplace_back(suspect);
    other.cause.mechanism = mechanism;
    other.cause.evidence =
        *evidence_in(code, mechanism, without_first, suspect.strict(), {*theirs.begin()});
    other.lines = theirs;
    std::erase_if(suspect.lines, [&](const pin::Line& line) { return theirs.contains(line); });
    for (Suspect* one : {&suspect, &other})
      one->cause.line_proof =
          "computing only this and the other causes' lines strictly, in a scratch copy, removes "
          "the difference";
    return;
  }
}

}  // namespace

bool vanishes_without(ProgramExperiments& experiments, CodeView& code, const Suspect& suspect,
                      const std::string& mechanism) {
  std::set<std::string> calls = code.calls(suspect.with, suspect.lines);
  calls.merge(code.calls(suspect.without, suspect.lines));
  const auto undone = [&](const Recipe& recipe) {
    Choices undoing = narrowest_undoing(experiments, recipe, mechanism, calls);
    // The opposite of the suspect's own flag counts too, unless it changes a predefined macro.
    const auto& features = experiments.rules(recipe).features;
    for (const Choice& undo : undo_choices(experiments, recipe, mechanism, calls)) {
      const bool is_own = suspect.has_switch() && undo.setting == key_of(suspect.trigger)->setting;
      if (is_own && !contains(undoing, undo) &&
          std::none_of(features.begin(), features.end(),
                       [&](auto& one) { return one.off == undo.flag; })) {
        undoing.push_back(undo);
      }
    }
    return experiments.edit(recipe, undoing);
  };
  return experiments.agree(undone(suspect.with), undone(suspect.without), &suspect.moved);
}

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
  if (suspects.empty() && a.build.compiler.identity != experiments.b().build.compiler.identity) {
    for (const Trigger& trigger : imitating_triggers(experiments, starts, of_b))
      add_trigger(trigger);
  }
  if (suspects.empty()) add({a, experiments.b(), {}, program::places_of(of_b)});
  return suspects;
}

void name_mechanism(ProgramExperiments& experiments, CodeView& code, Suspect& suspect,
                    bool are_lines_final) {
  if (suspect.is_named) return;
  std::vector<MechanismEvidence> readings = readings_on_lines(code, suspect);
  const auto drop_folding_without_constant = [&](bool is_on_lines) {
    std::erase_if(readings, [&](const MechanismEvidence& reading) {
      return reading.mechanism == "constant-folding" &&
             !(is_on_lines && shows_folded_constant(code, suspect, reading.in_b));
    });
  };
  drop_folding_without_constant(!suspect.lines.empty());
  const bool on_lines = !readings.empty() && !suspect.lines.empty();
  if (readings.empty()) {
    readings = readings_of(code, suspect, {});
    drop_folding_without_constant(false);
  }
  auto chosen = readings.begin();
  // Optimisation alone changes much that does not matter, and a flag may change more than it names.
  // Such evidence needs an experiment.
  if (suspect.has_switch() ? are_lines_final && !on_lines : !(on_lines && readings.size() == 1)) {
    chosen = std::find_if(readings.begin(), readings.end(), [&](const MechanismEvidence& reading) {
      return vanishes_without(experiments, code, suspect, reading.mechanism);
    });
  } else if (suspect.has_switch()) {
    const auto other =
        std::find_if(readings.begin(), readings.end(), [&](const MechanismEvidence& reading) {
          return reading.mechanism != suspect.candidates.front() && readings.size() > 1 &&
                 is_at_work_too(experiments, suspect, reading.mechanism);
        });
    if (other != readings.end()) chosen = other;
  }
  Cause& cause = suspect.cause;
  if (chosen != readings.end()) {
    cause.mechanism = chosen->mechanism;
    cause.in_b = chosen->in_b;
    cause.evidence = chosen->evidence;
    cause.confirmed = true;
    tell_x87_effects_apart(experiments, code, suspect);
  } else if (suspect.has_switch()) {
    cause.mechanism = suspect.candidates.front();
  } else if (readings.size() == 1 || on_lines) {
    cause.mechanism = readings.front().mechanism;
    cause.in_b = readings.front().in_b;
    cause.evidence = readings.front().evidence;
  }
}

void split_by_evidence(ProgramExperiments& experiments, CodeView& code, Suspects& suspects) {
  Suspects others;
  for (Suspect& suspect : suspects) {
    if (suspect.settled || suspect.is_named || !suspect.cause.confirmed) continue;
    if (!suspect.is_ranked) {
      split_pinned_lines(experiments, code, suspect, others);
      continue;
    }
    const auto shows = [&](const std::string& mechanism, const pin::Line& line) {
      return evidence_in(code, mechanism, suspect.loose(), suspect.strict(), {line}).has_value();
    };
    for (const std::string& mechanism : suspect.candidates) {
      pin::Lines theirs = suspect.lines;
      std::erase_if(theirs, [&](const pin::Line& line) {
        return shows(suspect.cause.mechanism, line) || !shows(mechanism, line);
      });
      if (theirs.empty() || theirs == suspect.lines) continue;
      Suspect& other = others.emplace_back(suspect);
      other.cause.mechanism = mechanism;
      other.cause.evidence =
          evidence_in(code, mechanism, suspect.loose(), suspect.strict(), theirs).value_or("");
      // If a suspect with that mechanism exists, take its outputs, so that the two are merged
      // later.
      for (const Suspect& known : suspects) {
        if (known.cause.mechanism == mechanism) other.moved = known.moved;
      }
      pin::Lines ours = suspect.lines;
      std::erase_if(ours, [&](const pin::Line& line) { return theirs.contains(line); });
      keep_lines(other, theirs, experiments.program().folder);
      keep_lines(suspect, ours, experiments.program().folder);
    }
  }
  append(suspects, others);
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

void merge_alike(Suspects& suspects) {
  Suspects distinct;
  for (Suspect& suspect : suspects) {
    const auto alike = std::find_if(distinct.begin(), distinct.end(), [&](const Suspect& earlier) {
      return earlier.cause.mechanism == suspect.cause.mechanism &&
             std::any_of(
                 suspect.moved.begin(), suspect.moved.end(),
                 [&](const program::OutputPlace& place) { return earlier.moved.contains(place); });
    });
    if (alike == distinct.end()) {
      distinct.push_back(std::move(suspect));
      continue;
    }
    if (suspect.cause.confirmed && !alike->cause.confirmed) std::swap(suspect, *alike);
    if (alike->lines.empty()) alike->cause.line_proof = suspect.cause.line_proof;
    alike->moved.merge(suspect.moved);
    // Effects that were measured in another pair of builds are not comparable.
    for (BlamedLine line : suspect.cause.lines) {
      line.effect.reset();
      const auto is_it = [&](const BlamedLine& known) {
        return known.file == line.file && known.line == line.line;
      };
      if (std::none_of(alike->cause.lines.begin(), alike->cause.lines.end(), is_it))
        alike->cause.lines.push_back(line);
    }
    for (BlamedFunction function : suspect.cause.functions) {
      function.effect.reset();
      alike->cause.functions.push_back(function);
    }
    for (const std::string& file : suspect.cause.files) {
      if (!contains(alike->cause.files, file)) alike->cause.files.push_back(file);
    }
    alike->cause.untried_lines += suspect.cause.untried_lines;
    alike->lines.merge(suspect.lines);
    alike->listed_under.merge(suspect.listed_under);
  }
  suspects = std::move(distinct);
}

BlamedLine blamed_line(const pin::Line& line, bool confirmed, const fs::path& folder) {
  const std::string source = read_file(line.file);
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
