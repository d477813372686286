#pragma once

#include <optional>
#include <vector>

#include "driver/numerics/verdict/result_under_test.hpp"

namespace fpmatrix::verdict {

/// A computation that the program may have done in place of the intended one.
struct FaultCandidate {
  /// There are several if it combines faults, or can be described in several ways.
  std::vector<Hypothesis> names;
  linear::Product product;
  /// How to read the result in order to undo a wrong layout.
  std::optional<linear::Misreading> result_reading;
  /// Changes the product's exact outputs, for a fault that is not another product.
  std::function<linear::ExactOutput(std::size_t output, linear::ExactOutput exact)> adjust;

  bool is_fault = true;
  int significand_bits = 0;  ///< The width of the inputs, if it narrows them.
  /// Of two candidates that fit under one id, the one with fewer changes is reported.
  int changes = 1;
  /// For a candidate that is fitted to the result, the number of fitted values and the number of
  /// discrete alternatives that it was chosen from.
  int parameters = 0;
  double choices = 1;
  /// Whether rounding alone can look like this fault, as negligible terms look like a dropped tail.
  bool mimics_rounding = false;
};
using FaultCandidates = std::vector<FaultCandidate>;

/// Returns the faults that transpose, swap or conjugate matrices, or confuse complex layouts.
FaultCandidates layout_faults(const linear::Product& product);

/// Returns `base` with its inputs narrowed to each hardware format that is narrower than
/// `precision`.
FaultCandidates narrowed_inputs(const FaultCandidate& base, const host_ref::Format& precision);
/// Returns the less usual narrowings: one operand alone to a hardware format, or both operands to
/// any number of bits.
FaultCandidates unusual_narrowed_inputs(const linear::Product& product,
                                        const host_ref::Format& precision);

FaultCandidate dropped_tail(const linear::Product& product, std::size_t terms);
/// Returns dropped tails, uncleared accumulators and wrong factors, each with the size that fits
/// the result best. The candidates keep references into `tested`.
FaultCandidates fitted_faults(const ResultUnderTest& tested);

/// Returns the candidates that reproduce the result too well for chance, the simplest first.
FaultCandidates explanations(const ResultUnderTest& tested);

/// Adds a hypothesis for FMA or a wide accumulator if a loop that uses it gives the result's bits.
void add_arithmetic_hypotheses(const ResultUnderTest& tested, Verdict& verdict);

}  // namespace fpmatrix::verdict
