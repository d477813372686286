#include "driver/attribute/flags/unknown_flags.hpp"

#include "driver/attribute/mechanisms/detector.hpp"
#include "driver/code/reader.hpp"
#include "driver/experiment/program/own_flags.hpp"
#include "driver/subject/program/drivers.hpp"
#include "driver/toolchain/probe.hpp"

namespace fpmatrix::explain {
namespace {

/// The functions of kernels/runners/flag_probe.cpp, and the mechanism that each can show.
const std::vector<std::pair<std::string, std::string>> probed_mechanisms = {
    {"complex_division", "complex-range"}, {"contraction", "fma-contraction"},
    {"roots", "approximate-instruction"},  {"by_constant", "reciprocal"},
    {"regrouping", "reassociation"},       {"nan_test", "finite-math"},
    {"plus_zero", "signed-zero"},          {"loops", "math-library"}};

std::optional<code::Listing> probe_listing(ProgramExperiments& experiments, const Recipe& recipe) {
  const Build build = in_force(recipe, experiments.program());
  const fs::path source = toolchain::probe_source(build.compiler);
  Strings flags = build.flags;
  std::erase_if(flags, [](const std::string& flag) {
    return flag.starts_with("-std=") || flag.starts_with("-flto");
  });
  append(flags, {"-c", source, "-o", build::output_word});
  build::Builder builder = experiments.step_builder();
  const fs::path object = builder.add({"probe.o",
                                       build.compiler.command(flags),
                                       {source},
                                       build.compiler.identity,
                                       experiments.program().folder});
  const code::View view = code::view_of(build.compiler.architecture);
  const auto command = code::disassembly_command(view, object);
  if (!command) return std::nullopt;
  const fs::path listing = builder.add({"probe.lst", *command, {object}});
  builder.build("");
  if (!builder.outcome(listing).ok) return std::nullopt;
  return code::parse_listing(view, read_file(listing));
}

ExecutedCode probed_function(const code::Listing& listing, const std::string& name) {
  for (const auto& [symbol, instructions] : listing.functions) {
    if (has_text(symbol, name)) return {instructions};
  }
  return {};
}

}  // namespace

void probe_unknown_flags(ProgramExperiments& experiments, Suspect& suspect) {
  const auto unknown =
      std::find_if(suspect.trigger.begin(), suspect.trigger.end(), [&](const Choice& choice) {
        const bool is_typed =
            contains(in_force(experiments.a(), experiments.program()).flags, choice.flag) ||
            contains(in_force(experiments.b(), experiments.program()).flags, choice.flag);
        return is_typed && choice.rank < 0 && choice.mechanisms.empty() && !choice.broad &&
               !choice.is_level();
      });
  if (suspect.has_switch() || unknown == suspect.trigger.end() || experiments.gpu() != 0) return;
  Choices others = suspect.trigger;
  others.erase(others.begin() + (unknown - suspect.trigger.begin()));
  const std::array sides{probe_listing(experiments, suspect.with),
                         probe_listing(experiments, experiments.edit(suspect.without, others))};
  if (!sides[0] || !sides[1]) return;
  for (const bool loosens : {true, false}) {
    for (const auto& [function, mechanism] : probed_mechanisms) {
      if (attribute::find_evidence(mechanism, probed_function(*sides[loosens ? 0 : 1], function),
                                   probed_function(*sides[loosens ? 1 : 0], function), 0))
        unknown->mechanisms.push_back(mechanism);
    }
    if (unknown->mechanisms.empty()) continue;
    unknown->rank = 0;
    unknown->loosens = loosens;
    return;
  }
}

}  // namespace fpmatrix::explain
