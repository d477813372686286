#pragma once

#include <span>
#include <string>
#include <vector>

#include "driver/numerics/order/tree.hpp"
#include "host_ref/linear/product.hpp"

namespace fpmatrix::order {

/// A format that a library may cut its inputs to.
struct InputFormat {
  std::string name;
  linear::Narrowing narrowing;
};

/// What no crafted input reveals directly, and so is fitted.
struct Arithmetic {
  int working_bits = 0;  ///< Each operation is rounded to this first: 24, 53 or 64.
  const InputFormat* inputs = nullptr;
  int guard_bits = 0;  ///< Kept below the last place where many terms are added at once.
};

/// All that decides the bits of one output.
struct SumOrder {
  int data_bits = 0;  ///< 24 or 53.
  Tree tree;
  std::vector<bool> unrounded;  ///< For each term: whether the whole product enters its sum.
  std::vector<int> kept_bits;   ///< For each node: the significand that it is passed on with.
  Arithmetic arithmetic;

  /// The significand in which a sum is formed.
  [[nodiscard]] int working_bits(int node) const;
  /// Of products that enter a sum whole, those that do so in a fused multiply-add.
  [[nodiscard]] int fused_products() const;
  [[nodiscard]] int widest_bits() const;
};

/// The factors of one term.
struct TermFactors {
  double left = 0;
  double right = 1;
};

/// Each adds to those before it, which shows what each does to the bits.
enum class Features { tree, narrowed_inputs, fusion, width };

double replay(const SumOrder& order, std::span<const TermFactors> terms,
              Features features = Features::width);

/// Those worth trying for the order, the plainest first.
std::vector<Arithmetic> candidate_arithmetics(const SumOrder& order);

}  // namespace fpmatrix::order
