#pragma once

#include "driver/attribute/program/explanation.hpp"
#include "driver/attribute/significance/sampler.hpp"
#include "driver/experiment/program/code_view.hpp"

namespace fpmatrix::explain {

/// Finds whether rounding explains the difference between A and B. It can be asked again when more
/// is known of the causes, and repeats no run.
class Weighing {
 public:
  Weighing(experiment::ProgramExperiments& experiments, Deadline::Time deadline)
      : experiments_(experiments), deadline_(deadline) {}

  /// Returns the verdict for an answer whose causes may still change.
  Significance weigh_early(const Explanation& partial);
  /// Adds to a finished answer the verdict, where the runs part, and which build is nearer the
  /// truth. Without `code` it adds the verdict alone. If it throws Interrupted, the answer keeps
  /// what was found.
  void complete(experiment::CodeView* code, Explanation& answer);

  bool is_patient = false;  ///< See RoundingSampler.

 private:
  Significance weigh(const Explanation& answer);
  Significance sample_and_judge(const Explanation& answer);
  /// Returns the outputs that differ only behind their printed digits.
  program::Places hidden_outputs();
  /// Returns the outputs whose values the fix does not restore, though it restores their text.
  program::Places outputs_left_by_fix(const Explanation& answer);
  bool start(std::optional<RoundingSampler>& sampler, bool is_b);

  experiment::ProgramExperiments& experiments_;
  Deadline::Time deadline_;
  std::optional<experiment::AllDigits> outputs_;
  std::size_t noisy_outputs_ = 0;  ///< How many were known when `outputs_` was made.
  std::optional<RoundingSampler> own_;
  std::optional<RoundingSampler> other_;
  bool is_of_b_ = false;                 ///< True if `own_` runs B, because A cannot be perturbed.
  std::array<std::string, 2> troubles_;  ///< Why A, or B, cannot be.
};

}  // namespace fpmatrix::explain
