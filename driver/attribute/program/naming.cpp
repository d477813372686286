#include "driver/attribute/program/naming.hpp"

#include "driver/attribute/flags/flag_choices.hpp"
#include "driver/plan/catalog.hpp"

namespace fpmatrix::explain {
namespace {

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
  if (std::none_of(on_lines.begin(), on_lines.end(), computes)) return true;
  // The value of a call that is gone may be loaded far from its line. Otherwise it must be there.
  const auto calls_in = [&](const Recipe& recipe) {
    const code::Instructions some = code.side(recipe, suspect.lines).instructions;
    return std::count_if(some.begin(), some.end(),
                         [](auto& one) { return one.operation == code::Operation::math_call; });
  };
  const pin::Lines& listed = suspect.listed_under.empty() ? suspect.lines : suspect.listed_under;
  const code::Instructions searched =
      calls_in(folding) < calls_in(computing) ? all : code.side(folding, listed).instructions;
  return std::any_of(searched.begin(), searched.end(), is_new);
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

/// Returns whether a flag forbids the mechanism and leaves the output as it was.
bool is_ruled_out(ProgramExperiments& experiments, const Suspect& suspect,
                  const MechanismEvidence& reading) {
  const Recipe& side = reading.in_b ? suspect.with : suspect.without;
  const Recipe undone =
      experiments.edit(side, narrowest_undoing(experiments, side, reading.mechanism, {}));
  return !contains(allowed_mechanisms(experiments, undone), reading.mechanism) &&
         experiments.agree(undone, side, &suspect.moved);
}

/// A macro changes the source, and with it the code: a factor of 1 needs no multiplication, and a
/// divisor of 2 no division. If macros alone start the difference, a mechanism of rounding is kept
/// only if undoing it removes the difference.
void drop_effects_of_macros(ProgramExperiments& experiments, CodeView& code, const Suspect& suspect,
                            std::vector<MechanismEvidence>& readings) {
  const auto is_macro = [](const Choice& choice) {
    return choice.flag.starts_with("-D") || choice.flag.starts_with("-U");
  };
  if (suspect.trigger.empty() ||
      !std::all_of(suspect.trigger.begin(), suspect.trigger.end(), is_macro))
    return;
  std::erase_if(readings, [&](const MechanismEvidence& reading) {
    return plan::catalog().mechanism(reading.mechanism).rounding != plan::RoundingShare::none &&
           !vanishes_without(experiments, code, suspect, reading.mechanism);
  });
}

/// Returns the reading whose reversal removes the difference. It may drop readings that it rules
/// out.
std::vector<MechanismEvidence>::iterator choose_by_experiment(
    ProgramExperiments& experiments, CodeView& code, const Suspect& suspect,
    std::vector<MechanismEvidence>& readings, bool on_lines) {
  const auto vanishes = [&](const MechanismEvidence& reading) {
    return vanishes_without(experiments, code, suspect, reading.mechanism);
  };
  const auto first = std::find_if(readings.begin(), readings.end(), vanishes);
  if (!on_lines || suspect.has_switch()) return first;
  if (first == readings.end()) {
    // Some mechanisms have no flag that undoes them, such as folding in Fortran.
    std::erase_if(readings, [&](auto& one) { return is_ruled_out(experiments, suspect, one); });
    return readings.size() == 1 ? readings.begin() : readings.end();
  }
  // The flag that undid it may forbid another mechanism too, as -fsigned-zeros does reassociation.
  Strings forbidden;
  for (const Choice& undo : narrowest_undoing(experiments, suspect.loose(), first->mechanism, {})) {
    if (undo.enables) append(forbidden, undo.mechanisms);
  }
  const auto finer = std::find_if(first + 1, readings.end(), [&](const MechanismEvidence& one) {
    return contains(forbidden, one.mechanism) && vanishes(one);
  });
  return finer != readings.end() ? finer : first;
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

/// An estimate of 1/y also replaces x/y by x*(1/y). If the output stays as it is without the
/// estimate, that replacement is the cause.
void tell_estimate_from_reciprocal(ProgramExperiments& experiments, CodeView& code,
                                   Suspect& suspect) {
  Cause& cause = suspect.cause;
  if (cause.mechanism != "approximate-instruction" || suspect.lines.empty() || suspect.is_ranked ||
      suspect.loose().build.compiler.is_cuda()) {
    return;
  }
  const Recipe exact = experiments.edit(
      suspect.loose(), narrowest_undoing(experiments, suspect.loose(), cause.mechanism, {}));
  if (!experiments.agree(exact, suspect.loose(), &suspect.moved) ||
      evidence_in(code, cause.mechanism, exact, suspect.strict())) {
    return;
  }
  const auto evidence = evidence_in(code, "reciprocal", exact, suspect.strict());
  cause.mechanism = evidence ? "reciprocal" : unexplained;
  cause.evidence = evidence.value_or("");
  cause.confirmed = vanishes_without(experiments, code, suspect, cause.mechanism);
}

/// Regrouping needs -fno-signed-zeros, so the flag that undoes one undoes both. If forbidding
/// regrouping alone has an effect, it is the cause. That is only suspected if the code does not
/// show it.
void tell_signed_zero_from_reassociation(ProgramExperiments& experiments, CodeView& code,
                                         Suspect& suspect) {
  Cause& cause = suspect.cause;
  const std::string regrouping = "reassociation";
  if (cause.mechanism != "signed-zero") return;
  const bool regroups = suspect.has_switch()
                            ? experiments.program().has(program::Language::fortran) &&
                                  is_at_work_too(experiments, suspect, regrouping)
                            : vanishes_without(experiments, code, suspect, regrouping);
  if (!regroups) return;
  const auto evidence = evidence_in(code, regrouping, suspect.loose(), suspect.strict());
  cause.mechanism = regrouping;
  cause.evidence = evidence.value_or("");
  cause.confirmed = evidence.has_value();
}

/// Returns the loose build without those flags of its trigger that these choices would cancel, or
/// nothing if they do more than that. The search for flags has usually made this build already.
std::optional<Recipe> without_cancelled_flags(const Suspect& suspect, const Choices& undoing) {
  if (!suspect.has_switch() || !suspect.cause.in_b || undoing.empty()) return std::nullopt;
  Recipe recipe = suspect.with;
  recipe.link_flags = recipe.linking();
  for (const Choice& undo : undoing) {
    const auto own = std::find_if(suspect.trigger.begin(), suspect.trigger.end(),
                                  [&](const Choice& one) { return one.setting == undo.setting; });
    if (own == suspect.trigger.end() || own->broad ||
        std::erase(recipe.build.flags, own->flag) != 1)
      return std::nullopt;
    std::erase(*recipe.link_flags, own->flag);
  }
  return recipe;
}

}  // namespace

bool vanishes_without(ProgramExperiments& experiments, CodeView& code, const Suspect& suspect,
                      const std::string& mechanism) {
  std::set<std::string> calls = code.calls(suspect.with, suspect.lines);
  calls.merge(code.calls(suspect.without, suspect.lines));
  const std::optional<Recipe> shorter = without_cancelled_flags(
      suspect, narrowest_undoing(experiments, suspect.with, mechanism, calls));
  if (shorter && experiments.agree(*shorter, suspect.without, &suspect.moved)) return true;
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
  drop_effects_of_macros(experiments, code, suspect, readings);
  const bool on_lines = !readings.empty() && !suspect.lines.empty();
  if (readings.empty()) {
    readings = readings_of(code, suspect, {});
    drop_folding_without_constant(false);
    drop_effects_of_macros(experiments, code, suspect, readings);
  }
  auto chosen = readings.begin();
  // Optimisation alone changes much that does not matter, and a flag may change more than it names.
  // Such evidence needs an experiment.
  if (suspect.has_switch() ? are_lines_final && !on_lines : !(on_lines && readings.size() == 1)) {
    chosen = choose_by_experiment(experiments, code, suspect, readings, on_lines);
  }
  if (suspect.has_switch() && chosen == readings.begin() && readings.size() > 1) {
    const auto other =
        std::find_if(readings.begin(), readings.end(), [&](const MechanismEvidence& reading) {
          return reading.mechanism != suspect.candidates.front() &&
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
    tell_estimate_from_reciprocal(experiments, code, suspect);
    tell_signed_zero_from_reassociation(experiments, code, suspect);
  } else if (suspect.has_switch()) {
    cause.mechanism = suspect.candidates.front();
  } else if (readings.size() == 1 || (on_lines && !readings.empty())) {
    cause.mechanism = readings.front().mechanism;
    cause.in_b = readings.front().in_b;
    cause.evidence = readings.front().evidence;
  }
}

}  // namespace fpmatrix::explain
