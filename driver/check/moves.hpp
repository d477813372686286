#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/check/baseline.hpp"
#include "driver/numerics/logs/distance.hpp"
#include "driver/subject/program/fields.hpp"

namespace fpmatrix::check {

using logs::digits_for;
using logs::Distance;
using logs::distance;

/// How far a result may move.
struct Budget {
  double ulps = 0;
  double tolerance = 0;  ///< Relative.
  host_ref::Format format = host_ref::f64;
  std::map<std::string, host_ref::Format> formats;  ///< By output, for those whose format is known.
};

/// One difference between an output and the baseline.
struct Move {
  std::string output;
  int line = 0;  ///< 0 if the difference concerns the whole output.
  std::string before;
  std::string after;
  std::optional<Distance> distance;

  /// Returns the location, such as "stdout:2".
  [[nodiscard]] std::string place() const;
  /// Returns a description, such as "stdout:2: 0.3 -> 0.30000000000000004 (1 ULP of f64)".
  [[nodiscard]] std::string text() const;
};

struct Moves {
  std::vector<Move> first;  ///< The first few moves that exceed the budget.
  std::size_t count = 0;
  std::size_t compared = 0;      ///< How many numbers were compared.
  std::size_t tolerated = 0;     ///< How many differ within the budget.
  std::optional<Move> furthest;  ///< The largest move in ULPs, tolerated or not.
};

/// Splits a line as split_fields does, but treats each mask as a number.
program::Fields masked_fields(std::string_view line);

/// Compares numbers by value, and the rest as text without its padding. A mask on either side
/// matches any number. Outputs that are missing from `after` are skipped. A number may also move
/// within its own entry of `tolerances`.
Moves find_moves(const RecordedOutputs& before, const RecordedOutputs& after, const Budget& budget,
                 const RecordedOutputs& tolerances = {});

}  // namespace fpmatrix::check
