#pragma once

#include <cstddef>

#include "host_ref/format.hpp"
#include "host_ref/linear/product.hpp"

namespace fpmatrix::linear {

/// Bounds on the error of a correctly computed output, in any order of addition, fused or not.
/// Below, u is the unit roundoff, n the number of terms, and S the sum of their magnitudes.
struct Bounds {
  double worst_case = 0;     ///< n u S. Never exceeded.
  double probabilistic = 0;  ///< λ √n u S. Holds if the rounding errors have mean zero.
  /// About six standard deviations, for an order that does not depend on the values. It serves to
  /// weigh evidence and is not a true bound: a sum of sorted terms can exceed it.
  double typical = 0;

  /// Returns the bounds widened by `slack`.
  [[nodiscard]] Bounds plus(double slack) const {
    return {worst_case + slack, probabilistic + slack, typical + slack};
  }
};

class ErrorModel {
 public:
  /// The chance that any output of a result exceeds its probabilistic bound.
  static constexpr double failure_probability = 1e-6;

  ErrorModel(const Product& product, const host_ref::Format& precision);

  /// Returns an output's bounds. They allow for gradual or flushed underflow, and for digits that
  /// the inputs lost in printing.
  [[nodiscard]] Bounds bounds(const ExactOutput& exact) const;
  /// Returns whether some order of addition can overflow.
  [[nodiscard]] bool can_overflow(const ExactOutput& exact) const;

 private:
  double worst_case_;
  double probabilistic_;
  double typical_;
  double underflow_;
  double largest_;
};

}  // namespace fpmatrix::linear
