#pragma once

#include "driver/experiment/program/program_experiments.hpp"
#include "driver/intervene/assembly/x86_rounding.hpp"

namespace fpmatrix::experiment {

/// A build whose roundings are perturbed, on the host and on the GPU.
class PerturbedBuild {
 public:
  /// A seed for run(), with which the program rounds as it always does.
  static inline const std::string unperturbed = "0";

  /// Throws Error, with the reason, if the recipe cannot be built in this way.
  PerturbedBuild(ProgramExperiments& experiments, const Recipe& recipe, assembly::Grain grain);

  /// Runs the program once for each seed, in parallel. A seed is a number, "up" or "down".
  std::vector<program::Run> run(const Strings& seeds, const program::Limits& limits,
                                program::Digits digits);

 private:
  ProgramExperiments& experiments_;
  Recipe recipe_;
  std::map<std::size_t, std::string> ptx_;  ///< By source.
};

}  // namespace fpmatrix::experiment
