#pragma once

#include <span>
#include <utility>
#include <vector>

#include "driver/numerics/order/replay.hpp"
#include "kernels/libraries/operands.hpp"

namespace fpmatrix::order {

/// Changes to the inputs, laid end to end, before one run. They stay for the runs that follow.
using Edits = std::vector<std::pair<int, double>>;
using Trials = std::vector<Edits>;

/// A routine whose order is wanted. An output is one real number of its result.
struct Target {
  runner::Operands operands;
  int data_bits = 0;
  std::vector<double> inputs;  ///< What every list of trials starts from.

  /// A complex product has two terms.
  [[nodiscard]] int terms() const { return static_cast<int>(operands.depth * operands.parts()); }
  /// No input makes a term on the diagonal of a Gram matrix negative.
  [[nodiscard]] bool can_probe(int output) const;
  [[nodiscard]] std::vector<TermFactors> factors(std::span<const double> data, int output) const;
  /// Makes a term of the output equal to the product of `factors`.
  void set(Edits& edits, int output, int term, TermFactors factors) const;
};

/// Whole inputs that a replay must reproduce: the target's own, random ones, and some that show a
/// sum being rounded twice.
std::vector<std::vector<double>> check_inputs(const Target& target, int random_inputs);
/// Trials that go through these inputs.
Trials trials_for(const Target& target, const std::vector<std::vector<double>>& inputs);

/// Every term is one unit, but for a huge pair that cancels. The units that meet either before they
/// cancel are lost, so the result counts the terms outside the smallest sum that holds both.
struct Masks {
  double unit;  ///< Each factor's.
  double huge;

  [[nodiscard]] Trials trials(const Target& target, int output,
                              const std::vector<std::pair<int, int>>& pairs) const;
  /// The size of that sum, or 0 if the result is no count.
  [[nodiscard]] int joint_size(const Target& target, double result) const;
};
constexpr Masks wide_masks{1, 0x1p50};
/// For libraries that cut their inputs to FP16.
constexpr Masks half_masks{0x1p-14, 0x1p15};

/// Trials that show which products enter their sums whole, and which sums keep extra bits.
Trials rounding_trials(const Target& target, int output, const Tree& tree);
SumOrder read_roundings(const Target& target, const Tree& tree, std::span<const double> results);

}  // namespace fpmatrix::order
