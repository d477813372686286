#pragma once

#include <array>
#include <cmath>

#include "driver/numerics/verdict/difference.hpp"

namespace fpmatrix::verdict {

struct TallyOptions {
  double tolerance = 0;  ///< The largest relative difference that counts as equal.
  /// On each side, the value that marks a missing number, or NaN if there is none.
  std::array<double, 2> fill_values = {NAN, NAN};
  bool has_histograms = true;  ///< If false, add_run is faster and the histograms are incomplete.
};

/// Accumulates an ArrayDifference from pairs of numbers. A pair's position is the caller's choice,
/// and serves only to say which was the worst.
class DifferenceTally {
 public:
  explicit DifferenceTally(const host_ref::Format& precision, const TallyOptions& options = {});

  ArrayDifference found;  ///< Its `numbers`, `worst` and `map` are not set.
  /// The ULPs of the worst pair. It is infinite if a NaN, an infinity or a fill value is unmatched.
  double worst_rank = 0;
  std::size_t worst_position = 0;

  void add(double x, double y, std::size_t position);
  /// Adds two numbers that differ, but that could have been printed from the same number.
  void add_same_digits(double x, double y);
  /// Gives the result of calling `add` for each pair, several times faster. X and Y are float or
  /// double, and the positions count up from `first`.
  template <class X, class Y>
  void add_run(const X* x, const Y* y, std::size_t count, std::size_t first);

 private:
  void add_equal(double value);
  /// Records the distance between two finite numbers, and returns it in ULPs.
  double add_distance(double distance, double size);
#ifdef __x86_64__
  /// Adds groups of four pairs with AVX2, up to the first group that needs `add`. Returns how many
  /// pairs it added.
  template <class X, class Y>
  [[gnu::target("avx2")]] std::size_t add_ordinary_groups(const X* x, const Y* y,
                                                          std::size_t count);
#endif

  TallyOptions options_;
  int bits_;
  double smallest_normal_;
  double ulps_per_binade_;
};

}  // namespace fpmatrix::verdict
