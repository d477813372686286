#pragma once

#include <functional>
#include <map>
#include <vector>

#include "host_ref/error_measures.hpp"
#include "kernels/include/fpmatrix/problem.hpp"

namespace fpmatrix::inputs {

using Value = long double;

/// A kernel's inputs, laid end to end, and the outputs of one item.
struct InputSpace {
  struct Array {
    long count;
    Values values;
  };

  host_ref::Format format;
  std::vector<Array> arrays;
  int items = 1;
  host_ref::DecisionMask decisions;
  std::vector<host_ref::ItemReads> reads;  ///< For each item, from its exact evaluation.

  [[nodiscard]] long size() const;
  [[nodiscard]] std::size_t array_of(long offset) const;
  /// Returns whether the element's array may hold the value, by the range that the kernel declares.
  [[nodiscard]] bool admits(long offset, Value value) const;
  /// Returns all inputs, drawn as a study draws them.
  [[nodiscard]] std::vector<Value> draw(std::uint64_t seed) const;
};

/// New values for some input elements, by offset.
using Edits = std::vector<std::pair<long, Value>>;
/// The outputs of A and of B: for each run, all outputs of each item.
using BothOutputs = std::array<std::vector<Value>, 2>;
/// Runs both variants once for each list of edits. Inputs start as zeros, and edits stay in place
/// for the later runs.
using RunVariants = std::function<BothOutputs(const std::vector<Edits>& runs)>;

/// How far apart A and B are in one output.
struct Distance {
  /// A later kind counts as further than any earlier one.
  enum class Kind { none, sign_of_zero, ulps, not_finite, decision };

  Kind kind = Kind::none;
  double ulps = 0;  ///< Those of the larger value.
  std::size_t output = 0;
  Value a = 0;
  Value b = 0;

  bool operator<(const Distance& other) const {
    return std::pair(kind, ulps) < std::pair(other.kind, other.ulps);
  }
};

/// Returns the largest distance among the outputs of one item in one run.
Distance distance_in(const InputSpace& space, const BothOutputs& outputs, std::size_t run,
                     int item);

/// Values for the input elements that one item depends on.
struct Witness {
  int item = 0;
  std::vector<long> offsets;
  std::vector<Value> values;
  Distance distance;
  std::vector<Value> outputs;  ///< A's outputs of the item.
};

/// Runs the witnesses, which must have the same item and offsets, and fills in their results.
void evaluate(const InputSpace& space, const RunVariants& run, std::vector<Witness>& witnesses);

}  // namespace fpmatrix::inputs
