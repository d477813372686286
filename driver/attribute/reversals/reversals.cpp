#include "driver/attribute/reversals/reversals.hpp"

#include "support/resources.hpp"

namespace fpmatrix::explain {

std::optional<Suspect> try_reversals(const ReversalSearch& search, Suspect& suspect) {
  if (std::exchange(suspect.is_reversal_tried, true) || suspect.with.build.compiler.is_cuda() ||
      suspect.without.build.compiler.is_cuda() || search.experiments.gpu() != 0) {
    return std::nullopt;
  }
  for (Reversal* reversal : {reverse_conditional_source, reverse_standard_library, reverse_errno,
                             reverse_rounding_mode, reverse_evaluation_order}) {
    if (suspect.settled || suspect.is_named || suspect.is_undefined()) break;
    if (reversal == reverse_evaluation_order && !suspect.trigger.empty()) continue;
    if (std::optional<Suspect> rest = reversal(search, suspect)) return rest;
  }
  return std::nullopt;
}

bool calls_any(ProgramExperiments& experiments, const Suspect& suspect, const Strings& functions) {
  for (const Recipe* side : {&suspect.with, &suspect.without}) {
    for (const fs::path& object : experiments.built(*side).objects) {
      const std::string bytes = read_file(object);
      const auto is_named = [&](const std::string& name) { return has_text(bytes, name + '\0'); };
      if (std::any_of(functions.begin(), functions.end(), is_named)) return true;
    }
  }
  return false;
}

bool agree_without_calls(ProgramExperiments& experiments, const Suspect& suspect,
                         const Strings& functions) {
  const auto without_calls = [&](Recipe recipe) {
    const fs::path source = resource_path("kernels/runners/neutral_calls.c");
    Build build{recipe.build.compiler,
                {"-fPIC", "-x", "c", "-c", source, "-o", build::output_word}};
    if (contains(in_force(recipe, experiments.program()).flags, "-m32"))
      build.flags.emplace_back("-m32");
    build::Builder builder = experiments.step_builder();
    recipe.overlay.link_inputs.push_back(
        builder.add({"neutral calls.o", build.words(), {source}, build.compiler.identity}));
    builder.build("");
    for (const std::string& name : functions)
      recipe.overlay.link_inputs.push_back("-Wl,--wrap=" + name);
    return recipe;
  };
  return experiments.agree(without_calls(suspect.with), without_calls(suspect.without),
                           &suspect.moved);
}

void name_by_reversal(Suspect& suspect, const std::string& mechanism, const std::string& evidence) {
  suspect.candidates = {mechanism};
  suspect.cause.mechanism = mechanism;
  suspect.cause.evidence = evidence;
  suspect.cause.confirmed = true;
  suspect.is_named = true;
}

}  // namespace fpmatrix::explain
