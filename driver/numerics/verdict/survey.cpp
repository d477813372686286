#include "driver/numerics/verdict/survey.hpp"

#include <algorithm>
#include <cmath>

namespace fpmatrix::verdict {
namespace {

OutputError output_error(std::size_t output, const Prediction& prediction, const Gap& gap) {
  const linear::Bounds bounds = gap.bounds.plus(gap.slack);
  return {output,    prediction.value,  prediction.exact.value,
          gap.error, bounds.worst_case, bounds.probabilistic};
}

bool has_smaller_error_ratio(const OutputError& a, const OutputError& b) {
  return a.error / a.worst_case_bound < b.error / b.worst_case_bound;
}

/// Uses the residual to break ties, because rounding the double a second time would be wrong where
/// it lies exactly on one.
bool is_correctly_rounded(const host_ref::Format& precision, const Prediction& prediction) {
  const auto& [value, exact] = prediction;
  if (precision.significand_bits == 53) return value == exact.value;
  const long double nudge =
      exact.residual == 0 ? 0 : std::copysign(exact.value * 0x1p-62L, exact.residual);
  const long double nudged = exact.value + nudge;
  return value ==
         (precision.significand_bits == 24 ? static_cast<float>(nudged) : precision.round(nudged));
}

}  // namespace

double median_of(std::vector<double>& values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

Verdict survey(const ResultUnderTest& tested) {
  const std::size_t count = tested.reference.exact.size();
  Verdict verdict{.outputs = count,
                  .beyond_worst_case = tested.beyond_worst_case,
                  .beyond_probabilistic = tested.beyond_probabilistic};
  const std::size_t runs = std::min<std::size_t>(count, 256);
  std::vector<double> conditions;
  double largest_error = 0;
  double largest_value = 0;
  for (std::size_t output = 0; output < count; ++output) {
    const Prediction prediction{tested.value(output), tested.reference.exact[output]};
    const OutputError found = output_error(output, prediction, tested.gap(prediction));
    if (output * runs / count == verdict.profile.size()) verdict.profile.push_back(found);
    if (has_smaller_error_ratio(verdict.profile.back(), found)) verdict.profile.back() = found;
    verdict.correctly_rounded += is_correctly_rounded(tested.precision, prediction);
    largest_error = std::max(largest_error, found.error);
    if (!std::isfinite(found.exact) || prediction.exact.magnitude == 0) continue;
    largest_value = std::max(largest_value, std::abs(found.exact));
    conditions.push_back(prediction.exact.magnitude / std::abs(found.exact));
    verdict.max_condition = std::max(verdict.max_condition, conditions.back());
  }
  verdict.worst =
      *std::max_element(verdict.profile.begin(), verdict.profile.end(), has_smaller_error_ratio);
  verdict.normwise_error = largest_error == 0 ? 0 : largest_error / largest_value;
  verdict.median_condition = median_of(conditions);
  return verdict;
}

OutputError error_at(const Reference& reference, const linear::MatrixView& result,
                     const host_ref::Format& precision, std::size_t output) {
  const auto [row, column, part] = reference.product.place_of(output);
  const linear::ExactOutput& exact = reference.exact.at(output);
  const Prediction prediction{shaped_as(reference.product, result).at(row, column, part), exact};
  const linear::ErrorModel errors(reference.product, precision);
  return output_error(output, prediction, measure_gap(errors, result, prediction));
}

std::vector<std::size_t> unsafe_decisions(const Reference& reference,
                                          const host_ref::Format& precision, double threshold) {
  const linear::ErrorModel errors(reference.product, precision);
  OutputIndices unsafe;
  for (std::size_t output = 0; output < reference.exact.size(); ++output) {
    const linear::ExactOutput& exact = reference.exact[output];
    // Terms that are all zero add to zero in any order.
    if (exact.magnitude == 0 && exact.lost == 0) continue;
    if (std::abs(exact.error_of(threshold)) <= errors.bounds(exact).worst_case) {
      unsafe.push_back(output);
    }
  }
  return unsafe;
}

}  // namespace fpmatrix::verdict
