#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "host_ref/error_measures.hpp"
#include "host_ref/linear/product.hpp"

namespace fpmatrix::verdict {

/// How two arrays of one shape differ. Real and imaginary parts count separately. Numbers that
/// agree to the printed digits count as equal, and so do any two NaNs.
struct ArrayDifference {
  std::size_t numbers = 0;
  std::size_t differing = 0;
  std::size_t same_digits = 0;  ///< Numbers that are equal only to the printed digits.
  /// Numbers whose magnitude is larger in the second array. A count far from half of `differing`
  /// shows a bias.
  std::size_t second_larger = 0;
  host_ref::ClassCounts classes;
  double tolerance = 0;         ///< The largest relative difference that counts as equal.
  std::size_t tolerated = 0;    ///< Numbers that are equal only within the tolerance.
  std::size_t fill_values = 0;  ///< Numbers that one side alone marks as missing.
  std::size_t nan_pairs = 0;    ///< Numbers that are NaN on both sides.
  /// The sum of the first array's bit patterns less the second's. It is 0 for a permutation.
  std::uint64_t pattern_balance = 0;

  // These cover the numbers that are finite on both sides. ULPs are those of the larger number.
  double max_ulp = 0;
  double total_ulp = 0;
  double max_absolute = 0;
  double max_relative = 0;
  double largest_value = 0;
  /// Counts only the numbers that differ.
  std::array<std::size_t, host_ref::ulp_bin_edges.size() + 1> ulp_histogram{};

  /// Counts numbers by how many leading bits agree, up to the precision. A mismatched NaN or
  /// infinity has none.
  std::array<std::size_t, 54> bits_histogram{};
  linear::Place worst;  ///< The place of a mismatched NaN or infinity, or else of the most ULPs.

  /// For plots: the fewest agreeing bits in each cell of a grid, row by row.
  std::vector<int> map;
  std::size_t map_columns = 0;

  [[nodiscard]] double mean_ulp() const;
  [[nodiscard]] int min_bits() const;
  [[nodiscard]] int median_bits() const;
};

/// Numbers whose relative difference is within the tolerance count as equal.
ArrayDifference measure_difference(const linear::MatrixView& a, const linear::MatrixView& b,
                                   const host_ref::Format& precision, int jobs,
                                   double tolerance = 0);

/// Returns whether `x` from `a` and `y` from `b` could have been printed from the same number.
bool prints_agree(const linear::MatrixView& a, double x, const linear::MatrixView& b, double y);

struct Pattern {
  std::string id;
  std::string description;
};

/// Finds simple relations between two arrays that differ, such as a transposition, a constant
/// factor, or differences that are confined to one region.
std::vector<Pattern> find_patterns(const linear::MatrixView& a, const linear::MatrixView& b,
                                   const ArrayDifference& difference,
                                   const host_ref::Format& precision, int jobs);

}  // namespace fpmatrix::verdict
