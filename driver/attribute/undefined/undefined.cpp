#include "driver/attribute/undefined/undefined.hpp"

namespace fpmatrix::explain {

Cure UndefinedCheck::making_builds_agree(const Suspect& suspect) {
  return [this, &suspect](const pin::Patch& patch) {
    return search_.agree_when_patched(suspect, patch);
  };
}

bool UndefinedCheck::is_in_question(const Suspect& suspect) {
  return !tried_.contains(suspect.id) && !warned_variables(search_, suspect).empty();
}

void UndefinedCheck::try_defining(Suspect& suspect) {
  tried_.insert(suspect.id);
  const bool warned = !warned_variables(search_, suspect).empty();
  const auto convict_unset_variable = [&] {
    return convict_missing_save(search_, suspect) || convict_uninitialised_local(search_, suspect);
  };
  if ((warned && convict_unset_variable()) || suspect.has_switch()) return;
  const bool names_aliasing =
      std::any_of(suspect.trigger.begin(), suspect.trigger.end(),
                  [](const Choice& choice) { return has_text(choice.flag, "strict-aliasing"); });
  if ((names_aliasing ||
       search_.agree_when_defined(suspect, {"uninitialised", "unsaved", "aliasing", "overflow"})) &&
      (convict_type_punning(search_, suspect) || convict_unset_variable() ||
       convict_signed_overflow(search_, suspect))) {
    return;
  }
  convict_uninitialised_heap(search_, suspect, suspect.without, making_builds_agree(suspect));
}

void UndefinedCheck::try_sanitizers(Suspect& suspect) {
  if (suspect.is_undefined() || suspect.is_named ||
      (suspect.has_switch() && suspect.cause.confirmed))
    return;
  // Any flag can expose an uninitialised read, even one that permits rounding.
  if (suspect.has_switch() && convict_uninitialised_local(search_, suspect)) return;
  const bool is_open = !suspect.cause.confirmed;
  if (is_open &&
      (convict_uninitialised_heap(search_, suspect, suspect.with, making_builds_agree(suspect)) ||
       convict_uninitialised_heap(search_, suspect, suspect.without.with({"-O0"}),
                                  making_builds_agree(suspect)) ||
       convict_aliased_arguments(search_, suspect))) {
    return;
  }
  convict_reported_fault(search_, suspect);
}

std::optional<Cause> UndefinedCheck::behind_noise() {
  ProgramExperiments& experiments = search_.experiments;
  const Places& unstable = experiments.noise().results;
  const auto moves = [&](const Recipe& recipe) {
    const Places moving = experiments.moving_outputs(recipe);
    return !experiments.built(recipe).ok() ||
           std::any_of(moving.begin(), moving.end(),
                       [&](auto& at) { return unstable.contains(at); });
  };
  const bool a_moves = moves(experiments.a());
  const Recipe& side = a_moves ? experiments.a() : experiments.b();
  const Cure settles = [&](const pin::Patch& patch) {
    return !patch.files.empty() && !moves(search_.edited_sources.patched(side, patch));
  };
  Suspect suspect{side, side, {}, unstable};
  // A seed from the clock moves both builds, and can look fixed because it stays the same for a
  // moment.
  const bool one_build_alone = !experiments.uses_threads() && a_moves != moves(experiments.b());
  if ((one_build_alone || !warned_variables(search_, suspect).empty()) &&
      !moves(search_.defined(side, {"uninitialised"})) && moves(side) &&
      locate_uninitialised(search_, suspect, settles)) {
    suspect.cause.evidence += "; with all variables initialised, the results stop moving";
  } else if (!experiments.uses_threads() && !experiments.reads_clock() && moves(side) &&
             convict_uninitialised_heap(search_, suspect, side, settles)) {
    suspect.cause.line_proof =
        "clearing only this memory, in a scratch copy, stops the results moving";
  } else if (one_build_alone) {
    convict_reported_fault(search_, suspect);
  }
  if (!suspect.is_undefined()) return std::nullopt;
  suspect.cause.outputs = experiments.describe_noise(unstable);
  return suspect.cause;
}

Strings UndefinedCheck::notes(const std::vector<Cause>& causes) {
  const auto is_fault = [](const Cause& cause) { return cause.mechanism == undefined_behaviour; };
  if (std::any_of(causes.begin(), causes.end(), is_fault) || !search_.has_run_sanitizers() ||
      search_.sanitizer_findings().empty()) {
    return {};
  }
  const Diagnostic& first = search_.sanitizer_findings().front();
  return {fmt::format("a sanitizer reports {}:{}: {}; no experiment ties that to this difference",
                      shown_path(first.file, search_.experiments.program().folder), first.line,
                      first.message)};
}

}  // namespace fpmatrix::explain
