#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "driver/numerics/verdict/verdict.hpp"
#include "host_ref/linear/bounds.hpp"

namespace fpmatrix::verdict {

using OutputIndices = std::vector<std::size_t>;

/// At most `wanted` of [0, count), from first to last, and with no common stride.
OutputIndices spread_outputs(std::size_t count, std::size_t wanted);

/// `result` in the shape of the product. Throws Error if it has another.
linear::MatrixView shaped_as(const linear::Product& product, const linear::MatrixView& result);

/// What a model says that an output should be, and the number in the result to hold against it.
struct Prediction {
  double value = 0;
  linear::ExactOutput exact;
};
using Predictor = std::function<Prediction(std::size_t output)>;

struct Gap {
  double error = 0;       ///< Absolute.
  double slack = 0;       ///< How much of it printing or storing the result can account for.
  linear::Bounds bounds;  ///< Without the slack.

  [[nodiscard]] double excess() const { return std::max(error - slack, 0.0); }
  [[nodiscard]] bool is_beyond_worst_case() const { return excess() > bounds.worst_case; }
  [[nodiscard]] bool is_beyond_probabilistic() const { return excess() > bounds.probabilistic; }
};

/// How well a model accounts for a result.
struct Fit {
  bool within_bounds = true;  ///< Of the model, in the worst case. If not, the rest is unset.
  double residual = 0;        ///< RMS of what is left, in typical rounding errors.
  double gain = 0;            ///< How many times nearer it is than the exact result.
};

/// One result held against the exact one: what every hypothesis is tested on.
class ResultUnderTest {
 public:
  /// With `stored`, the result was rounded to that narrower format at the end.
  ResultUnderTest(const Reference& reference, const linear::MatrixView& result,
                  const host_ref::Format& precision, std::optional<host_ref::Format> stored = {});

  const Reference& reference;
  const linear::MatrixView result;
  const host_ref::Format precision;
  const std::optional<host_ref::Format> stored;
  const linear::ErrorModel errors;

  std::size_t beyond_worst_case = 0;
  std::size_t beyond_probabilistic = 0;
  double residual = 0;  ///< As in Fit.
  /// Different errors among the outputs. Equal outputs are one piece of evidence, not many.
  std::size_t independent = 0;
  OutputIndices sample;  ///< A few outputs to try a model on first. The worst leads.

  [[nodiscard]] double value(std::size_t output) const;
  [[nodiscard]] Gap gap(const Prediction& prediction) const;
  [[nodiscard]] Gap gap(std::size_t output) const;
  [[nodiscard]] Fit fit(const Predictor& model, const OutputIndices& outputs) const;
  [[nodiscard]] Fit fit_all(const Predictor& model) const;

  /// No order of addition can give this result.
  [[nodiscard]] bool rules_out_rounding() const { return beyond_worst_case > 0; }
  /// An order that ignores the values would not give it.
  [[nodiscard]] bool is_suspect() const { return rules_out_rounding() || residual > 1.5; }
  /// Nor did the orders that tend to do worst on such terms come near it.
  [[nodiscard]] bool exceeds_hard_orders() const;

 private:
  [[nodiscard]] Fit fit(const Predictor& model, std::size_t count,
                        const std::size_t* outputs) const;

  mutable std::optional<bool> exceeds_hard_orders_;
};

/// The distance from a result to a prediction, where either may be NaN or infinite.
Gap measure_gap(const linear::ErrorModel& errors, const linear::MatrixView& result,
                const Prediction& prediction);

}  // namespace fpmatrix::verdict
