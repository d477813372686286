#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "driver/numerics/verdict/verdict.hpp"
#include "host_ref/linear/bounds.hpp"

namespace fpmatrix::verdict {

using OutputIndices = std::vector<std::size_t>;

/// Returns at most `wanted` ascending indices, spread over [0, count) with no common stride.
OutputIndices spread_outputs(std::size_t count, std::size_t wanted);

/// Returns `result` in the product's shape, transposing a vector if needed. Throws Error if the
/// shapes do not match.
linear::MatrixView shaped_as(const linear::Product& product, const linear::MatrixView& result);

/// A model's exact value for one output, and the number in the result to compare with it.
struct Prediction {
  double value = 0;
  linear::ExactOutput exact;
};
using Predictor = std::function<Prediction(std::size_t output)>;

/// The error of one output against a prediction, and the bounds on that error.
struct Gap {
  double error = 0;       ///< Absolute.
  double slack = 0;       ///< How much of the error printing or storing the result can explain.
  linear::Bounds bounds;  ///< Without the slack.

  [[nodiscard]] double excess() const { return std::max(error - slack, 0.0); }
  [[nodiscard]] bool is_beyond_worst_case() const { return excess() > bounds.worst_case; }
  [[nodiscard]] bool is_beyond_probabilistic() const { return excess() > bounds.probabilistic; }
};

/// How well a model accounts for a result.
struct Fit {
  /// Whether every output is within the model's worst-case bound. If not, the rest is unset.
  bool within_bounds = true;
  double residual = 0;  ///< The RMS of the remaining error, in typical rounding errors.
  /// How many times nearer the result is to the model than to the exact values.
  double gain = 0;
};

/// A result and its errors against the exact one. Every hypothesis is tested on this.
class ResultUnderTest {
 public:
  /// If `stored` is given, the result is taken to have been rounded to that narrower format at the
  /// end.
  ResultUnderTest(const Reference& reference, const linear::MatrixView& result,
                  const host_ref::Format& precision, std::optional<host_ref::Format> stored = {});

  const Reference& reference;
  const linear::MatrixView result;
  const host_ref::Format precision;
  const std::optional<host_ref::Format> stored;
  const linear::ErrorModel errors;

  std::size_t beyond_worst_case = 0;
  std::size_t beyond_probabilistic = 0;
  double residual = 0;  ///< Fit::residual for the exact result.
  /// The number of distinct nonzero errors, up to 256. Equal errors count as one piece of evidence.
  std::size_t independent = 0;
  OutputIndices sample;  ///< A few outputs to try a model on first, starting with the worst.

  [[nodiscard]] double value(std::size_t output) const;
  [[nodiscard]] Gap gap(const Prediction& prediction) const;
  [[nodiscard]] Gap gap(std::size_t output) const;
  [[nodiscard]] Fit fit(const Predictor& model, const OutputIndices& outputs) const;
  [[nodiscard]] Fit fit_all(const Predictor& model) const;

  /// Returns whether the errors are too large for any order of addition.
  [[nodiscard]] bool rules_out_rounding() const { return beyond_worst_case > 0; }
  /// Returns whether the errors are too large for an order that does not depend on the values.
  [[nodiscard]] bool is_suspect() const { return rules_out_rounding() || residual > 1.5; }
  /// Returns whether the errors far exceed those of the orders that tend to be least accurate.
  [[nodiscard]] bool exceeds_hard_orders() const;

 private:
  [[nodiscard]] Fit fit(const Predictor& model, std::size_t count,
                        const std::size_t* outputs) const;

  mutable std::optional<bool> exceeds_hard_orders_;
};

/// Returns the distance from a result to a prediction. Either may be NaN or infinite.
Gap measure_gap(const linear::ErrorModel& errors, const linear::MatrixView& result,
                const Prediction& prediction);

}  // namespace fpmatrix::verdict
