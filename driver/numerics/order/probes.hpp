#pragma once

#include <span>
#include <utility>
#include <vector>

#include "driver/numerics/order/replay.hpp"
#include "kernels/libraries/operands.hpp"

namespace fpmatrix::order {

/// Changes to make before one run, as (offset in the concatenated inputs, new value). They persist
/// in later runs.
using Edits = std::vector<std::pair<int, double>>;
using Trials = std::vector<Edits>;

/// A routine whose summation order is to be recovered. An output is one real number of its result.
struct Target {
  runner::Operands operands;
  int data_bits = 0;
  std::vector<double> inputs;  ///< The inputs from which every list of trials starts.

  /// Returns the number of terms in one output. A complex product counts as two terms.
  [[nodiscard]] int terms() const { return static_cast<int>(operands.depth * operands.parts()); }
  /// Returns false on the diagonal of a Gram matrix, where no input can make a term negative.
  [[nodiscard]] bool can_probe(int output) const;
  [[nodiscard]] std::vector<TermFactors> factors(std::span<const double> data, int output) const;
  /// Appends the edits that make a term of the output equal to the product of `factors`.
  void set(Edits& edits, int output, int term, TermFactors factors) const;
};

/// Returns the input sets on which a replay must match: the target's own, random ones, and some
/// that detect double rounding.
std::vector<std::vector<double>> check_inputs(const Target& target, int random_inputs);
/// Returns one trial for each of these input sets, in order.
Trials trials_for(const Target& target, const std::vector<std::vector<double>>& inputs);

/// Values for trials in which every term is one unit, except for a huge pair that cancels. Units
/// that are added to either huge term before they cancel are rounded away, so the result counts the
/// terms outside the smallest sum that holds both.
struct Masks {
  double unit;  ///< The value of each factor of a unit term.
  double huge;

  [[nodiscard]] Trials trials(const Target& target, int output,
                              const std::vector<std::pair<int, int>>& pairs) const;
  /// Returns the number of terms in the smallest sum that holds the pair, or 0 if `result` is not a
  /// valid count.
  [[nodiscard]] int joint_size(const Target& target, double result) const;
};
constexpr Masks wide_masks{1, 0x1p50};
/// Values for libraries that narrow their inputs to FP16.
constexpr Masks half_masks{0x1p-14, 0x1p15};

/// Returns trials that show which products are added unrounded, and which sums keep extra bits.
Trials rounding_trials(const Target& target, int output, const Tree& tree);
/// Returns the order that the results of `rounding_trials` imply.
SumOrder read_roundings(const Target& target, const Tree& tree, std::span<const double> results);

}  // namespace fpmatrix::order
