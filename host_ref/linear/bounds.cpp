#include "host_ref/linear/bounds.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace fpmatrix::linear {

ErrorModel::ErrorModel(const Product& product, const host_ref::Format& precision)
    : largest_(static_cast<double>(precision.largest())) {
  const double unit = std::ldexp(1.0, -precision.significand_bits);
  auto roundings = static_cast<double>(product.terms());
  // Inputs that are stored wider than they are used were rounded on the way in.
  for (const Operand* operand : {&product.left, &product.right}) {
    const int stored_bits = operand->view.scalar == Scalar::f32 ? 24 : 53;
    if (stored_bits > precision.significand_bits && !operand->narrowing) ++roundings;
  }
  const double lambda =
      std::sqrt(2 * std::log(2 * static_cast<double>(product.outputs()) / failure_probability));
  // The last factor covers double rounding, and the error of the magnitude itself.
  worst_case_ = roundings * unit * (1 + 0x1p-9 + 2 * unit);
  probabilistic_ = std::min(worst_case_, lambda * std::sqrt(roundings) * unit);
  typical_ = 1.5 * std::sqrt(roundings + 4) * unit;
  // Hardware that flushes f32 and f64 still keeps f16's subnormals, which are far from tiny.
  const int smallest = precision.min_exponent() - (precision.exponent_bits < 8 ? 11 : 0);
  underflow_ = std::ldexp(2 * roundings, smallest);
}

Bounds ErrorModel::bounds(const ExactOutput& exact) const {
  // Printing errors are uniform, so 3.5 times their greatest size is six standard deviations.
  const double likely_lost = std::min(exact.lost, 3.5 * exact.lost_norm);
  const double probabilistic = probabilistic_ * exact.magnitude;
  const double typical = std::min(probabilistic, typical_ * std::hypot(exact.norm, exact.value));
  const double worst_case = worst_case_ * (exact.magnitude + exact.lost) + exact.lost;
  const auto finish = [&](double bound) { return std::min(bound + underflow_, DBL_MAX); };
  return {finish(worst_case), finish(probabilistic + likely_lost), finish(typical + likely_lost)};
}

bool ErrorModel::can_overflow(const ExactOutput& exact) const {
  return exact.magnitude * (1 + worst_case_) > largest_;
}

}  // namespace fpmatrix::linear
