#pragma once

#include <span>
#include <string>
#include <vector>

#include "driver/numerics/order/tree.hpp"
#include "host_ref/linear/product.hpp"

namespace fpmatrix::order {

/// A format to which a library may narrow its inputs.
struct InputFormat {
  std::string name;
  linear::Narrowing narrowing;
};

/// The properties of a sum that no crafted input reveals directly. They are fitted to the results.
struct Arithmetic {
  int working_bits = 0;  ///< Each operation is first rounded to this many bits: 24, 53 or 64.
  const InputFormat* inputs = nullptr;
  int guard_bits = 0;  ///< Extra bits kept below the last place when many terms are added at once.
};

/// Everything that determines the bits of one output.
struct SumOrder {
  int data_bits = 0;  ///< 24 or 53.
  Tree tree;
  std::vector<bool> unrounded;  ///< For each term, whether its product is added unrounded.
  std::vector<int> kept_bits;   ///< For each node, the significand bits that its value keeps.
  Arithmetic arithmetic;

  /// Returns the number of significand bits with which a sum is computed.
  [[nodiscard]] int working_bits(int node) const;
  /// Returns how many products are added by a fused multiply-add. Products that stay unrounded
  /// because the sum is wider do not count.
  [[nodiscard]] int fused_products() const;
  [[nodiscard]] int widest_bits() const;
};

/// The factors of one term.
struct TermFactors {
  double left = 0;
  double right = 1;
};

/// Levels of detail for a replay. Each includes those before it, so comparing two neighbouring
/// levels shows the effect of one feature.
enum class Features { tree, narrowed_inputs, fusion, width };

double replay(const SumOrder& order, std::span<const TermFactors> terms,
              Features features = Features::width);

/// Returns the arithmetics that could fit the order, the simplest first.
std::vector<Arithmetic> candidate_arithmetics(const SumOrder& order);

}  // namespace fpmatrix::order
