#include "driver/numerics/verdict/result_under_test.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "host_ref/linear/replay.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace fpmatrix::verdict {
namespace {

/// Returns (size / unit)², capped so that a sum of them stays finite.
double squared_in(double size, double unit) {
  const double ratio = std::min(size / unit, 1e100);
  return ratio * ratio;
}

}  // namespace

OutputIndices spread_outputs(std::size_t count, std::size_t wanted) {
  wanted = std::min(wanted, count);
  OutputIndices outputs(wanted);
  for (std::size_t k = 0; k < wanted; ++k) {
    const std::size_t first = k * count / wanted;
    const std::size_t length = (k + 1) * count / wanted - first;
    outputs[k] = k + 1 == wanted ? count - 1 : first + k * 2654435761U % length;
  }
  return outputs;
}

linear::MatrixView shaped_as(const linear::Product& product, const linear::MatrixView& result) {
  if (result.parts() != product.parts()) {
    throw Error("the result is {}, but the operation gives {} numbers",
                result.is_complex() ? "complex" : "real", result.is_complex() ? "real" : "complex");
  }
  if (result.rows == product.rows() && result.columns == product.columns()) return result;
  const bool is_vector = result.rows == 1 || result.columns == 1;
  if (is_vector && result.columns == product.rows() && result.rows == product.columns()) {
    return result.transposed();
  }
  throw Error("the result is {}×{}, but the operation gives {}×{}", result.rows, result.columns,
              product.rows(), product.columns());
}

Gap measure_gap(const linear::ErrorModel& errors, const linear::MatrixView& result,
                const Prediction& prediction) {
  const auto& [value, exact] = prediction;
  Gap gap{0, result.digits.radius(value, result.scalar), errors.bounds(exact)};
  if (std::isfinite(value) && std::isfinite(exact.value)) {
    gap.error = std::abs(exact.error_of(value));
    return gap;
  }
  const bool same = value == exact.value || (std::isnan(value) && std::isnan(exact.value));
  // Complex multiplication may turn an infinity into a NaN, and so may an overflow.
  const bool excused =
      errors.can_overflow(exact) || (result.is_complex() && !std::isfinite(exact.value));
  if (!same && (std::isfinite(value) || !excused)) gap.error = HUGE_VAL;
  return gap;
}

ResultUnderTest::ResultUnderTest(const Reference& reference, const linear::MatrixView& result,
                                 const host_ref::Format& precision,
                                 std::optional<host_ref::Format> stored)
    : reference(reference),
      result(shaped_as(reference.product, result)),
      precision(precision),
      stored(stored),
      errors(reference.product, precision) {
  const std::size_t count = reference.exact.size();
  std::size_t worst = 0;
  double largest = 0;
  double squares = 0;
  std::set<double> different;
  for (std::size_t output = 0; output < count; ++output) {
    const Gap found = gap(output);
    beyond_worst_case += found.is_beyond_worst_case();
    beyond_probabilistic += found.is_beyond_probabilistic();
    const double square = squared_in(found.excess(), found.bounds.typical);
    squares += square;
    if (square > largest) std::tie(largest, worst) = std::pair(square, output);
    if (found.error > 0 && different.size() < 256) different.insert(found.error);
  }
  residual = std::sqrt(squares / static_cast<double>(count));
  independent = different.size();
  sample = spread_outputs(count, 16);
  std::erase(sample, worst);
  sample.insert(sample.begin(), worst);
}

double ResultUnderTest::value(std::size_t output) const {
  const auto [row, column, part] = reference.product.place_of(output);
  return result.at(row, column, part);
}

Gap ResultUnderTest::gap(const Prediction& prediction) const {
  Gap found = measure_gap(errors, result, prediction);
  if (stored && std::isfinite(prediction.value)) {
    const long place = stored->ulp_exponent(std::ilogb(prediction.value));
    found.slack += std::ldexp(0.5, static_cast<int>(place));
  }
  return found;
}

Gap ResultUnderTest::gap(std::size_t output) const {
  return gap({value(output), reference.exact[output]});
}

Fit ResultUnderTest::fit(const Predictor& model, std::size_t count,
                         const std::size_t* outputs) const {
  double own = 0;
  double before = 0;
  double after = 0;
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t output = outputs == nullptr ? k : outputs[k];
    const Prediction prediction = model(output);
    const Gap left = gap(prediction);
    if (left.is_beyond_worst_case()) return {false};
    const Gap whole = gap(output);
    own += squared_in(left.excess(), left.bounds.typical);
    // An error below the result's own last place is chance, so it counts as no better evidence.
    const double size = std::isfinite(prediction.value) ? std::abs(prediction.value) : 0;
    const double resolution =
        std::max(left.slack, std::ldexp(size, -precision.significand_bits)) / 2;
    const double unit = std::max(left.bounds.typical, whole.bounds.typical) + left.slack;
    before += squared_in(std::max(whole.error, resolution), unit);
    after += squared_in(std::max(left.error, resolution), unit);
  }
  return {true, std::sqrt(own / static_cast<double>(count)),
          std::sqrt((before + 1e-12) / (after + 1e-12))};
}

Fit ResultUnderTest::fit(const Predictor& model, const OutputIndices& outputs) const {
  return fit(model, outputs.size(), outputs.data());
}

Fit ResultUnderTest::fit_all(const Predictor& model) const {
  return fit(model, reference.exact.size(), nullptr);
}

bool ResultUnderTest::exceeds_hard_orders() const {
  if (!exceeds_hard_orders_) {
    double seen = 0;
    double hardest = 0;
    for (const std::size_t output : sample) {
      const Gap found = gap(output);
      seen += squared_in(found.excess(), found.bounds.typical);
      hardest += squared_in(
          hardest_order_error(reference.product, output, reference.exact[output], precision),
          found.bounds.typical);
    }
    exceeds_hard_orders_ = seen > 4 * hardest;
  }
  return *exceeds_hard_orders_;
}

}  // namespace fpmatrix::verdict
