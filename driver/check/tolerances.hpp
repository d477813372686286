#pragma once

#include "driver/check/baseline.hpp"
#include "driver/numerics/noise/noise_floor.hpp"

// Record::tolerances has a line for each line of output, with a word for each number on it:
// "rel=2e-15", "abs=1e-12", or "exact".
namespace fpmatrix::check {

/// Derives the tolerances of recorded outputs from runs with perturbed roundings.
class ToleranceMeter {
 public:
  explicit ToleranceMeter(const RecordedOutputs& recorded);

  /// A run that prints other text is only counted, as no tolerance would let it pass.
  void add(const RecordedOutputs& perturbed);

  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] RecordedOutputs tolerances() const;
  /// Returns notes on how the tolerances were measured, and on what they cannot guard.
  [[nodiscard]] Strings notes() const;

 private:
  const RecordedOutputs& recorded_;
  std::map<std::string, std::vector<std::vector<noise::NoiseFloor>>> floors_;  ///< By line.
  int samples_ = 0;
  int runs_with_other_text_ = 0;
};

/// Returns whether one of those words lets a number move from `before` to `after`.
bool tolerates(std::string_view word, std::string_view before, std::string_view after);

}  // namespace fpmatrix::check
