#pragma once

#include <array>
#include <span>
#include <vector>

#include "host_ref/format.hpp"
#include "host_ref/reference_data.hpp"

namespace fpmatrix::host_ref {

/// Disagreements that no ULP count can express.
struct ClassCounts {
  long nan = 0;          ///< One side alone is NaN.
  long infinity = 0;     ///< One side alone is infinite, or their signs differ.
  long signed_zero = 0;  ///< Both are zero, with different signs.
  [[nodiscard]] long total() const { return nan + infinity + signed_zero; }
};

/// Upper edges of the histogram of ULP errors. One more bin holds the rest.
inline constexpr std::array<double, 9> ulp_bin_edges = {0.5, 1,      2,      4,     16,
                                                        256, 0x1p12, 0x1p16, 0x1p24};

/// How far a result is from the exact one. ULP and relative errors cover the elements that are
/// finite on both sides and are not decisions.
struct Accuracy {
  double max_ulp = 0;
  double mean_ulp = 0;
  double max_relative = 0;
  double normwise = 0;  ///< The largest error over the largest exact value.
  double min_digits = 0;
  double mean_digits = 0;
  std::array<long, ulp_bin_edges.size() + 1> histogram{};
  ClassCounts classes;
  long wrong_decisions = 0;
  /// The index of a wrong NaN or infinity, or else of a wrong decision, or else of the most ULPs.
  std::size_t worst = 0;
};

/// How far a result is from another.
struct Difference {
  long differing = 0;
  double max_ulp = 0;
  ClassCounts classes;
  long flipped_decisions = 0;
  std::size_t worst = 0;
};

using Elements = std::span<const long double>;

/// Whether each of an item's outputs is a decision.
using DecisionMask = std::vector<bool>;

/// Returns the error in ULPs, or NaN if either number is not finite. It is capped at 1e300, which
/// stands for a count too large for a double.
double ulp_error(long double value, const ExactElement& exact);

Accuracy measure_accuracy(const Format& format, Elements values,
                          std::span<const ExactElement> exact, const DecisionMask& decisions);
Difference measure_difference(const Format& format, Elements values, Elements baseline,
                              const DecisionMask& decisions);
/// Returns the bound that rounding puts on Accuracy::normwise.
double normwise_bound(std::span<const ExactElement> exact, const DecisionMask& decisions);

}  // namespace fpmatrix::host_ref
