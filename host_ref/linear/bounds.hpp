#pragma once

#include <cstddef>

#include "host_ref/format.hpp"
#include "host_ref/linear/product.hpp"

namespace fpmatrix::linear {

/// How far a correct computation of one output can be from its exact value, in any order of
/// addition, fused or not. With u the unit roundoff, n terms, and S the sum of their magnitudes:
struct Bounds {
  double worst_case = 0;     ///< n u S. Never exceeded.
  double probabilistic = 0;  ///< λ √n u S. Holds if the rounding errors have mean zero.
  /// About six standard deviations for an order that ignores the values. It weighs evidence, and
  /// proves nothing: sorting the terms can exceed it.
  double typical = 0;

  /// With room for another error of at most `slack`.
  [[nodiscard]] Bounds plus(double slack) const {
    return {worst_case + slack, probabilistic + slack, typical + slack};
  }
};

class ErrorModel {
 public:
  /// The chance that any output of a result exceeds its probabilistic bound.
  static constexpr double failure_probability = 1e-6;

  ErrorModel(const Product& product, const host_ref::Format& precision);

  /// They allow for underflow, gradual or flushed, and for digits lost from the inputs.
  [[nodiscard]] Bounds bounds(const ExactOutput& exact) const;
  /// Whether some order of addition overflows.
  [[nodiscard]] bool can_overflow(const ExactOutput& exact) const;

 private:
  double worst_case_;
  double probabilistic_;
  double typical_;
  double underflow_;
  double largest_;
};

}  // namespace fpmatrix::linear
