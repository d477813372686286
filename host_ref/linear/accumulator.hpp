#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "host_ref/format.hpp"

namespace fpmatrix::linear {

/// Adds doubles and products of doubles exactly. The sum is a fixed-point number wide enough for
/// 2^64 of the largest products and for the last bit of the smallest. NaNs and infinities act as in
/// IEEE 754, except that no finite term overflows.
class Accumulator {
 public:
  void add(double term);
  void add_product(double x, double y);
  void add(const Accumulator& other);

  /// These add arrays of float or double, with AVX2 if the processor has it.
  template <class T>
  void add(const T* terms, std::size_t count, bool negate = false);
  template <class T>
  void add_products(const T* x, const T* y, std::size_t count, bool negate = false);

  /// Returns the sum rounded to nearest, with ties to even. An exact zero is +0.
  [[nodiscard]] long double rounded(const host_ref::Format& format) const;
  /// These return the approximate sums of the finite terms' absolute values and of their squares.
  [[nodiscard]] long double magnitude() const { return magnitude_; }
  [[nodiscard]] long double squares() const { return squares_; }

 private:
  friend struct BlockAdder;

  // Each 32-bit digit is stored in 64 bits, so that carries can be deferred for 2^30 additions.
  static constexpr int digit_bits = 32;
  static constexpr int lowest_exponent = -2176;
  static constexpr int digit_count = 140;
  using DigitArray = std::array<std::int64_t, digit_count>;

  /// Adds ±integer × 2^exponent.
  void deposit(bool negative, std::uint64_t integer, int exponent);
  void deposit(double term);
  void note_size(long double term);
  void propagate_carries();

  DigitArray digits_{};
  int first_ = digit_count;  ///< The digits outside [first_, end_) are zero.
  int end_ = 0;
  std::uint32_t uncarried_ = 0;
  double non_finite_ = 0;
  long double magnitude_ = 0;
  long double squares_ = 0;
};

}  // namespace fpmatrix::linear
