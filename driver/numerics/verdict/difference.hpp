#pragma once

#include <array>
#include <string>
#include <vector>

#include "host_ref/error_measures.hpp"
#include "host_ref/linear/product.hpp"

namespace fpmatrix::verdict {

/// How two arrays of one shape differ. Real and imaginary parts count apart. Numbers that agree to
/// the digits that text kept count as equal, and all NaNs are one.
struct ArrayDifference {
  std::size_t numbers = 0;
  std::size_t differing = 0;
  std::size_t same_digits = 0;    ///< Equal only so far as text shows.
  std::size_t second_larger = 0;  ///< In magnitude. Far from half of `differing`, it shows a bias.
  host_ref::ClassCounts classes;

  // These cover the numbers that are finite on both sides. ULPs are the larger number's.
  double max_ulp = 0;
  double total_ulp = 0;
  double max_absolute = 0;
  double max_relative = 0;
  double largest_value = 0;
  std::array<std::size_t, host_ref::ulp_bin_edges.size() + 1>
      ulp_histogram{};  ///< Of the differing.

  /// By leading bits that agree, up to the precision. A disagreement of class has none.
  std::array<std::size_t, 54> bits_histogram{};
  linear::Place worst;  ///< A disagreement of class, or else the most ULPs.

  /// For plots: the fewest agreeing bits in each cell of a grid, row by row.
  std::vector<int> map;
  std::size_t map_columns = 0;

  [[nodiscard]] double mean_ulp() const;
  [[nodiscard]] int min_bits() const;
  [[nodiscard]] int median_bits() const;
};

ArrayDifference measure_difference(const linear::MatrixView& a, const linear::MatrixView& b,
                                   const host_ref::Format& precision, int jobs);

/// Whether `x` from `a` and `y` from `b` could be prints of one number.
bool prints_agree(const linear::MatrixView& a, double x, const linear::MatrixView& b, double y);

struct Pattern {
  std::string id;
  std::string description;
};

/// Simple relations between arrays that differ: a transposition, a factor, a spoilt region, ...
std::vector<Pattern> find_patterns(const linear::MatrixView& a, const linear::MatrixView& b,
                                   const ArrayDifference& difference,
                                   const host_ref::Format& precision, int jobs);

}  // namespace fpmatrix::verdict
