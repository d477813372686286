#pragma once

#include "driver/attribute/significance/output_noise.hpp"
#include "driver/experiment/program/perturbed_build.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::explain {

/// Runs A or B with perturbed roundings, within an allowance of processor time.
class RoundingSampler {
 public:
  /// Builds the side, and checks that it prints as before if nothing is perturbed. Throws Error,
  /// with the reason, if that fails or takes too long. A patient one waits even for a program
  /// that is all arithmetic.
  RoundingSampler(experiment::ProgramExperiments& experiments, const experiment::AllDigits& outputs,
                  bool is_b, Deadline::Time deadline, bool is_patient = false);

  /// Goes on until there have been so many runs with random rounding, or the allowance is spent.
  void sample_up_to(int runs);
  /// Runs with every rounding upward, and then downward.
  void sample_directed();

  [[nodiscard]] const OutputNoise& noise() const { return noise_; }
  [[nodiscard]] bool is_coarse() const { return is_coarse_; }

  /// Fewer runs than this give no verdict.
  static constexpr int fewest_samples = 3;
  static inline const std::string too_slow =
      "perturbed runs take too long; a --budget allows them more time";

  /// If set, it is called with each run that has random rounding.
  std::function<void(const program::Run&)> on_sample;

 private:
  void sample(const Strings& seeds, bool is_directed);

  experiment::ProgramExperiments& experiments_;
  program::Digits digits_;
  double seconds_left_;
  bool is_coarse_;
  experiment::PerturbedBuild build_;
  OutputNoise noise_;
  program::Limits limits_;
  double seconds_per_run_ = 0;
  int runs_ = 0;
  bool has_directed_runs_ = false;
};

}  // namespace fpmatrix::explain
