#pragma once

#include <optional>
#include <vector>

#include "driver/numerics/verdict/trial.hpp"

namespace fpmatrix::verdict {

/// Something else that the program may have computed.
struct FaultCandidate {
  std::vector<Hypothesis> names;  ///< Several if it is several faults, or has several readings.
  linear::Product product;
  /// How to read the result to undo a mix-up in its layout.
  std::optional<linear::Misreading> result_reading;
  /// Changes the product's exact outputs, for a fault that is not another product.
  std::function<linear::ExactOutput(std::size_t output, linear::ExactOutput exact)> adjust;

  bool is_fault = true;
  int significand_bits = 0;  ///< If it narrows the inputs.
  int changes = 1;           ///< Of two that fit under one id, the simpler is reported.
  /// For one fitted to the result: the numbers fitted, and the choices that it had besides.
  int parameters = 0;
  double choices = 1;
  /// Rounding can look like this: terms too small to count look like a dropped tail.
  bool mimics_rounding = false;
};
using FaultCandidates = std::vector<FaultCandidate>;

/// Transpositions, swaps, conjugates and complex layouts.
FaultCandidates layout_faults(const linear::Product& product);

/// `base` with its inputs cut to each hardware format that is narrower than `precision`.
FaultCandidates narrowed_inputs(const FaultCandidate& base, const host_ref::Format& precision);
/// The less usual: one operand alone cut to such a format, or both to any number of bits.
FaultCandidates oddly_narrowed_inputs(const linear::Product& product,
                                      const host_ref::Format& precision);

FaultCandidate dropped_tail(const linear::Product& product, std::size_t terms);
/// Dropped tails, uncleared accumulators and wrong factors, at the sizes that suit the result best.
/// They refer to `trial`.
FaultCandidates fitted_faults(const ResultUnderTest& trial);

/// The candidates that reproduce the result, where chance is no likely reason.
FaultCandidates explanations(const ResultUnderTest& trial);

/// Names FMA or a wide accumulator if a loop with it gives the result's bits.
void add_arithmetic_hypotheses(const ResultUnderTest& trial, Verdict& verdict);

}  // namespace fpmatrix::verdict
