#pragma once

#include "driver/experiment/program/program_experiments.hpp"

namespace fpmatrix::experiment {

/// A's and B's outputs with the values behind their printed digits, as far as those can be shown.
/// Numbers keep their places.
class AllDigits {
 public:
  explicit AllDigits(ProgramExperiments& experiments);

  /// Returns the widest setting that changes nothing but the digits, in both builds alike.
  [[nodiscard]] program::Digits digits() const { return digits_; }
  [[nodiscard]] const program::Comparison& of_a() const { return of_a_; }
  [[nodiscard]] const program::Run& of_b() const { return of_b_; }

  /// Returns how a run with digits() differs from A's, leaving out what moves by itself.
  [[nodiscard]] Changes changes(const program::Run& run) const;
  [[nodiscard]] bool is_noise(const program::OutputPlace& place) const {
    return noise_.contains(place);
  }

 private:
  void widen(ProgramExperiments& experiments);

  program::Digits digits_;
  program::Comparison of_a_;
  program::Run of_b_;
  Places noise_;
};

/// Builds and runs the pair, and returns the widest setting that changes nothing but its digits.
/// Throws Error if digits are missing and no setting shows them.
program::Digits digits_that_can_be_shown(ProgramPair pair, const fs::path& scratch);

}  // namespace fpmatrix::experiment
