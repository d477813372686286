#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "driver/numerics/order/probes.hpp"

namespace fpmatrix::order {

/// The orders of a routine's outputs. A library may treat the edges of a matrix in its own way.
struct Model {
  std::vector<SumOrder> orders;
  int outputs = 0;      ///< That were asked about.
  int reproduced = 0;   ///< Of those: on every check input, to the bit.
  int inputs = 0;       ///< The check inputs.
  std::string trouble;  ///< Why some are not.
  /// If all are: a digest of the result on the target's own inputs, for each of `Features`.
  std::array<std::uint64_t, 4> digests{};

  [[nodiscard]] bool is_complete() const { return reproduced == outputs; }
};

/// How products and sums are rounded: "every product fused".
std::string rounding_in_words(const SumOrder& order);
/// The first order's tree and rounding, and how many others there are.
std::string in_words(const Model& model);

struct OrderDifference {
  std::string mechanism;
  std::string evidence;
};

/// The mechanisms that part two complete models of one target. Each changes the replayed bits.
std::vector<OrderDifference> differences(const Model& with, const Model& without);

}  // namespace fpmatrix::order
