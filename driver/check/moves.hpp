#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/check/baseline.hpp"
#include "driver/check/distance.hpp"

namespace fpmatrix::check {

/// How far a result may move.
struct Budget {
  double ulps = 0;
  double tolerance = 0;  ///< Relative.
  host_ref::Format format = host_ref::f64;
  std::map<std::string, host_ref::Format> formats;  ///< Of the outputs whose own is known.
};

/// An output that is not the baseline's.
struct Move {
  std::string output;
  int line = 0;  ///< 0 if it is the whole output's.
  std::string before;
  std::string after;
  std::optional<Distance> distance;

  /// "stdout:2".
  [[nodiscard]] std::string place() const;
  /// "stdout:2: 0.3 -> 0.30000000000000004 (1 ULP of f64)".
  [[nodiscard]] std::string text() const;
};

struct Moves {
  std::vector<Move> first;  ///< The first few that are past the budget.
  std::size_t count = 0;
  std::size_t compared = 0;      ///< Numbers.
  std::size_t tolerated = 0;     ///< Those that differ, within the budget.
  std::optional<Move> furthest;  ///< Of all that differ.
};

/// Numbers are compared as numbers and the rest as text, without padding. A mask on either side
/// stands for any number. Outputs that `after` lacks are left out.
Moves find_moves(const RecordedOutputs& before, const RecordedOutputs& after, const Budget& budget);

}  // namespace fpmatrix::check
