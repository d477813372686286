#include "driver/experiment/program/perturbed_build.hpp"

#include "driver/experiment/program/device_code_files.hpp"
#include "driver/experiment/program/switched_builds.hpp"
#include "driver/intervene/assembly/ptx_rounding.hpp"
#include "driver/subject/program/device_code.hpp"
#include "support/parallel.hpp"

namespace fpmatrix::experiment {

PerturbedBuild::PerturbedBuild(ProgramExperiments& experiments, const Recipe& recipe,
                               assembly::Grain grain)
    : experiments_(experiments) {
  const Strings originals = host_assembly(experiments, recipe);
  Strings rewritten(originals.size());
  parallel_for(originals.size(), experiments.jobs(), [&](std::size_t i) {
    rewritten[i] = assembly::with_random_rounding(originals[i], grain);
  });
  std::map<std::size_t, Strings> texts;
  Subset on_device;
  for (std::size_t i = 0; i < originals.size(); ++i) {
    texts[i] = {std::move(rewritten[i])};
    if (experiments.gpu() != 0 &&
        experiments.program().sources[i].language == program::Language::cuda)
      on_device.push_back(i);
  }
  recipe_ = with_assembly(experiments, recipe, texts, {"random_rounding.c"});
  if (on_device.empty()) return;
  const Strings modules = ptx_of(experiments, recipe, on_device);
  for (std::size_t k = 0; k < on_device.size(); ++k) ptx_[on_device[k]] = modules[k];
  recipe_ = loading_device_code(experiments, recipe_, on_device);
}

std::vector<program::Run> PerturbedBuild::run(const Strings& seeds, const program::Limits& limits,
                                              program::Digits digits) {
  std::vector<DeviceCode> device_code(seeds.size());
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    for (const auto& [source, ptx] : ptx_) {
      const auto seed = std::hash<std::string>()(fmt::format("{} {}", seeds[i], source));
      device_code[i][source] =
          seeds[i] == unperturbed ? ptx : assembly::ptx_with_random_rounding(ptx, seed);
    }
  }
  auto environments =
      device_code_variables(experiments_, for_longer_ptx(experiments_, recipe_), device_code);
  const fs::path executable = experiments_.built(recipe_).executable;
  std::vector<program::Run> runs(seeds.size());
  parallel_for(seeds.size(), experiments_.parallel_runs(), [&](std::size_t i) {
    environments[i][assembly::rounding_variable] = seeds[i];
    runs[i] =
        experiments_.run(executable, limits, {.environment = environments[i], .digits = digits});
  });
  return runs;
}

}  // namespace fpmatrix::experiment
