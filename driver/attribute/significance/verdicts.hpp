#pragma once

#include "driver/attribute/significance/output_noise.hpp"
#include "driver/attribute/significance/significance.hpp"
#include "driver/plan/catalog.hpp"

namespace fpmatrix::explain {

/// What is known about the rounding of two builds.
struct NoiseEvidence {
  const OutputNoise& own;              ///< That of A, unless A could not be perturbed.
  const OutputNoise* other = nullptr;  ///< That of B, if it was measured as well.
  bool is_coarse = false;
  plan::RoundingShare causes = plan::RoundingShare::none;  ///< The least share among the causes.
  /// The outputs that the causes do not account for. They were found from the printed digits alone.
  program::Places unexplained;

  [[nodiscard]] plan::RoundingShare share_at(const program::OutputPlace& place) const {
    return unexplained.contains(place) ? plan::RoundingShare::none : causes;
  }
};

/// Judges each output that differs, and fills in the verdict, its reason and the outputs. It runs
/// nothing. docs/significance.md has the rule.
Significance judge_outputs(const experiment::AllDigits& outputs, const NoiseEvidence& evidence);

}  // namespace fpmatrix::explain
