#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "driver/numerics/order/probes.hpp"

namespace fpmatrix::order {

/// The summation orders of a routine's outputs. There may be several, because a library may treat
/// the edges of a matrix differently.
struct Model {
  std::vector<SumOrder> orders;
  int outputs = 0;      ///< The number of outputs examined.
  int reproduced = 0;   ///< How many of them replay bit for bit on every check input.
  int inputs = 0;       ///< The number of check inputs.
  std::string trouble;  ///< Why some outputs were not reproduced.
  /// For each of `Features`, a digest of the replayed result on the target's own inputs. Set only
  /// if the model is complete.
  std::array<std::uint64_t, 4> digests{};

  [[nodiscard]] bool is_complete() const { return reproduced == outputs; }
};

/// Describes how products and sums are rounded, as in "each operation rounded once".
std::string rounding_in_words(const SumOrder& order);
/// Describes the first order's tree and rounding, and says how many other orders there are.
std::string in_words(const Model& model);

struct OrderDifference {
  std::string mechanism;
  std::string evidence;
};

/// Returns the mechanisms by which two complete models of one target differ. Each of them changes
/// the replayed bits.
std::vector<OrderDifference> differences(const Model& with, const Model& without);

}  // namespace fpmatrix::order
