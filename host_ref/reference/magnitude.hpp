#pragma once

#include <algorithm>
#include <cmath>

namespace fpmatrix::host_ref {

/// An upper bound on a non-negative number, with an exponent that cannot overflow.
class Magnitude {
 public:
  Magnitude() = default;
  /// Bounds fraction × 2^exponent, with a margin for rounding errors in computing `fraction`.
  explicit Magnitude(double fraction, long exponent = 0) {
    int shift = 0;
    fraction_ = std::frexp(std::abs(fraction) * (1 + 0x1p-48), &shift);
    exponent_ = exponent + shift;
  }

  [[nodiscard]] bool is_zero() const { return fraction_ == 0; }
  [[nodiscard]] double fraction() const { return fraction_; }
  [[nodiscard]] long exponent() const { return exponent_; }
  [[nodiscard]] long double value() const { return std::scalbln(fraction_ + 0.0L, exponent_); }

  friend Magnitude operator+(Magnitude a, Magnitude b) {
    if (a < b) std::swap(a, b);
    if (b.is_zero()) return a;
    return Magnitude(a.fraction_ + std::scalbln(b.fraction_, b.exponent_ - a.exponent_),
                     a.exponent_);
  }
  friend Magnitude operator*(Magnitude a, Magnitude b) {
    if (a.is_zero() || b.is_zero()) return {};
    return Magnitude(a.fraction_ * b.fraction_, a.exponent_ + b.exponent_);
  }
  /// `b` must be within a rounding or two of the true divisor, as that of a midpoint is.
  friend Magnitude operator/(Magnitude a, Magnitude b) {
    if (a.is_zero() || b.is_zero()) return {};
    return Magnitude(a.fraction_ / b.fraction_ * (1 + 0x1p-46), a.exponent_ - b.exponent_);
  }
  friend bool operator<(Magnitude a, Magnitude b) {
    if (a.is_zero() || b.is_zero()) return a.fraction_ < b.fraction_;
    return a.exponent_ != b.exponent_ ? a.exponent_ < b.exponent_ : a.fraction_ < b.fraction_;
  }

 private:
  double fraction_ = 0;
  long exponent_ = 0;
};

}  // namespace fpmatrix::host_ref
