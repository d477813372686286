#include "host_ref/error_measures.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fpmatrix::host_ref {
namespace {

double capped(long double value) {
  return static_cast<double>(std::min(value, 1e300L));
}

/// Ranks elements by how badly they disagree.
class WorstElement {
 public:
  enum Kind { none, signed_zero, digits, decision, non_finite };

  void offer(std::size_t index, Kind kind, double size = 0) {
    if (std::pair(kind, size) <= rank_) return;
    rank_ = {kind, size};
    index_ = index;
  }
  [[nodiscard]] std::size_t index() const { return index_; }

 private:
  std::pair<Kind, double> rank_{none, 0};
  std::size_t index_ = 0;
};

/// Counts a mismatched NaN, infinity or sign of zero, and returns its kind, or `none`.
WorstElement::Kind count_class(long double a, long double b, ClassCounts& counts) {
  if (std::isnan(a) != std::isnan(b)) {
    ++counts.nan;
    return WorstElement::non_finite;
  }
  if ((std::isinf(a) || std::isinf(b)) && a != b) {
    ++counts.infinity;
    return WorstElement::non_finite;
  }
  if (a == 0 && b == 0 && std::signbit(a) != std::signbit(b)) {
    ++counts.signed_zero;
    return WorstElement::signed_zero;
  }
  return WorstElement::none;
}

bool is_decision(const DecisionMask& decisions, std::size_t index) {
  return decisions[index % decisions.size()];
}

long double largest_exact(std::span<const ExactElement> exact, const DecisionMask& decisions) {
  long double largest = 0;
  for (std::size_t k = 0; k < exact.size(); ++k) {
    if (is_decision(decisions, k) || !std::isfinite(exact[k].rounded)) continue;
    largest = std::max(largest, std::abs(exact[k].rounded));
  }
  return largest;
}

}  // namespace

double ulp_error(long double value, const ExactElement& exact) {
  if (!std::isfinite(value) || !std::isfinite(exact.rounded)) return NAN;
  if (value == exact.rounded) return std::abs(exact.residual);
  return capped(std::abs(std::ldexp(value - exact.rounded, -exact.ulp_exponent) - exact.residual));
}

Accuracy measure_accuracy(const Format& format, Elements values,
                          std::span<const ExactElement> exact, const DecisionMask& decisions) {
  Accuracy accuracy;
  WorstElement worst;
  const double all_digits = format.significand_bits * std::log10(2.0);
  accuracy.min_digits = all_digits;
  long double ulp_sum = 0;
  long double largest_error = 0;
  double digit_sum = 0;
  long measured = 0;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (is_decision(decisions, k)) {
      if (values[k] == exact[k].rounded) continue;
      ++accuracy.wrong_decisions;
      worst.offer(k, WorstElement::decision);
      continue;
    }
    worst.offer(k, count_class(values[k], exact[k].rounded, accuracy.classes));
    const double ulps = ulp_error(values[k], exact[k]);
    if (std::isnan(ulps)) continue;
    ++measured;
    ulp_sum += ulps;
    accuracy.max_ulp = std::max(accuracy.max_ulp, ulps);
    if (ulps > 0) worst.offer(k, WorstElement::digits, ulps);
    ++accuracy.histogram[std::lower_bound(ulp_bin_edges.begin(), ulp_bin_edges.end(), ulps) -
                         ulp_bin_edges.begin()];
    const long double offset = std::ldexp(exact[k].residual + 0.0L, exact[k].ulp_exponent);
    const long double error = std::abs(values[k] - exact[k].rounded - offset);
    largest_error = std::max(largest_error, error);
    // Where the exact value rounds to zero, a nonzero result has no correct digit.
    const double relative = exact[k].rounded != 0 ? capped(error / std::abs(exact[k].rounded))
                                                  : static_cast<double>(values[k] != 0);
    accuracy.max_relative = std::max(accuracy.max_relative, relative);
    const double digits = relative >= 1 ? 0 : std::min(-std::log10(relative), all_digits);
    accuracy.min_digits = std::min(accuracy.min_digits, digits);
    digit_sum += digits;
  }
  accuracy.mean_ulp = measured > 0 ? capped(ulp_sum / measured) : 0;
  accuracy.mean_digits = measured > 0 ? digit_sum / static_cast<double>(measured) : all_digits;
  const long double scale = largest_exact(exact, decisions);
  accuracy.normwise = scale > 0 ? capped(largest_error / scale) : 0;
  accuracy.worst = worst.index();
  return accuracy;
}

Difference measure_difference(const Format& format, Elements values, Elements baseline,
                              const DecisionMask& decisions) {
  Difference difference;
  WorstElement worst;
  for (std::size_t k = 0; k < values.size(); ++k) {
    const long double value = values[k];
    const long double base = baseline[k];
    if (std::isnan(value) ? std::isnan(base)
                          : value == base && std::signbit(value) == std::signbit(base)) {
      continue;
    }
    ++difference.differing;
    if (is_decision(decisions, k)) {
      ++difference.flipped_decisions;
      worst.offer(k, WorstElement::decision);
    } else if (const auto kind = count_class(value, base, difference.classes);
               kind != WorstElement::none) {
      worst.offer(k, kind);
    } else {
      // Measure in ULPs of the larger value, so that a zero on one side gives a meaningful count.
      const long last_place =
          format.ulp_exponent(std::ilogb(std::max(std::abs(value), std::abs(base))));
      const double ulps = capped(std::ldexp(std::abs(value - base), static_cast<int>(-last_place)));
      difference.max_ulp = std::max(difference.max_ulp, ulps);
      worst.offer(k, WorstElement::digits, ulps);
    }
  }
  difference.worst = worst.index();
  return difference;
}

double normwise_bound(std::span<const ExactElement> exact, const DecisionMask& decisions) {
  long double bound = 0;
  for (std::size_t k = 0; k < exact.size(); ++k) {
    if (!is_decision(decisions, k)) bound = std::max(bound, exact[k].error_bound);
  }
  const long double scale = largest_exact(exact, decisions);
  return scale > 0 ? capped(bound / scale) : 0;
}

}  // namespace fpmatrix::host_ref
