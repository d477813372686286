#include "host_ref/linear/accumulator.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fpmatrix::linear {
namespace {

using Wide = __uint128_t;
constexpr std::int64_t digit_mask = 0xffffffff;

/// A finite double as ±integer × 2^exponent.
struct Unpacked {
  bool negative;
  std::uint64_t integer;
  int exponent;
};

Unpacked unpack(double value) {
  constexpr std::uint64_t leading_bit = std::uint64_t{1} << 52;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const auto biased = static_cast<int>(bits >> 52 & 0x7ff);
  return {bits >> 63 != 0, (bits & (leading_bit - 1)) | (biased != 0 ? leading_bit : 0),
          std::max(biased, 1) - 1075};
}

/// Propagates carries, leaving every digit but the last in [0, 2^32). The last digit then has the
/// number's sign.
void carry(std::int64_t* digit, const std::int64_t* last) {
  for (; digit < last; ++digit) {
    digit[1] += *digit >> 32;
    *digit &= digit_mask;
  }
}

/// Rounds integer × 2^exponent. `inexact` means that nonzero bits were dropped below `integer`,
/// which must have more than 64 bits.
long double round_to(const host_ref::Format& format, Wide integer, bool inexact, int exponent) {
  const int width = 128 - std::countl_zero(static_cast<std::uint64_t>(integer >> 64));
  const auto last_place = static_cast<int>(format.ulp_exponent(exponent + width - 1));
  const int dropped = last_place - exponent;
  if (dropped > width) return 0;
  const Wide half = Wide{1} << (dropped - 1);
  const Wide kept = integer >> (dropped - 1) >> 1;
  const bool up =
      (integer & half) != 0 && (inexact || (integer & (half - 1)) != 0 || kept % 2 == 1);
  const long double significand = static_cast<std::uint64_t>(kept) + (up ? 1.0L : 0.0L);
  const long double value = std::ldexp(significand, last_place);
  return exponent + width > format.max_exponent() && value > format.largest() ? HUGE_VALL : value;
}

}  // namespace

void Accumulator::deposit(bool negative, std::uint64_t integer, int exponent) {
  if (integer == 0) return;
  const unsigned position = exponent - lowest_exponent;
  const auto index = static_cast<int>(position / digit_bits);
  const Wide shifted = Wide{integer} << position % digit_bits;
  const std::int64_t sign = 1 - 2 * static_cast<std::int64_t>(negative);
  digits_[index] += sign * static_cast<std::int64_t>(shifted & digit_mask);
  digits_[index + 1] += sign * static_cast<std::int64_t>(shifted >> 32 & digit_mask);
  digits_[index + 2] += sign * static_cast<std::int64_t>(shifted >> 64);
  first_ = std::min(first_, index);
  end_ = std::max(end_, index + 3);
  if (++uncarried_ >= 1U << 29) propagate_carries();
}

void Accumulator::deposit(double term) {
  const Unpacked number = unpack(term);
  deposit(number.negative, number.integer, number.exponent);
}

void Accumulator::propagate_carries() {
  end_ = std::min(end_ + 1, digit_count - 1);
  carry(&digits_[first_], &digits_[end_ - 1]);
  uncarried_ = 1;
}

void Accumulator::note_size(long double term) {
  magnitude_ += std::abs(term);
  squares_ += term * term;
}

void Accumulator::add(double term) {
  if (!std::isfinite(term)) {
    non_finite_ += term;
    return;
  }
  note_size(term);
  deposit(term);
}

void Accumulator::add_product(double x, double y) {
  if (!std::isfinite(x) || !std::isfinite(y)) {
    non_finite_ += x * y;
    return;
  }
  note_size(static_cast<long double>(x) * y);
  const Unpacked a = unpack(x);
  const Unpacked b = unpack(y);
  const Wide product = Wide{a.integer} * b.integer;
  const bool negative = a.negative != b.negative;
  deposit(negative, static_cast<std::uint64_t>(product), a.exponent + b.exponent);
  deposit(negative, static_cast<std::uint64_t>(product >> 64), a.exponent + b.exponent + 64);
}

void Accumulator::add(const Accumulator& other) {
  for (int k = other.first_; k < other.end_; ++k) digits_[k] += other.digits_[k];
  first_ = std::min(first_, other.first_);
  end_ = std::max(end_, other.end_);
  uncarried_ += other.uncarried_;
  if (uncarried_ >= 1U << 29) propagate_carries();
  non_finite_ += other.non_finite_;
  magnitude_ += other.magnitude_;
  squares_ += other.squares_;
}

long double Accumulator::rounded(const host_ref::Format& format) const {
  if (non_finite_ != 0) return non_finite_;
  if (first_ >= end_) return 0;
  DigitArray copy;  // Only the digits in use are copied, with one more for carries.
  int top = end_ - first_;
  std::copy_n(&digits_[first_], top + 1, copy.begin());
  carry(copy.data(), &copy[top]);
  const bool negative = copy[top] < 0;
  if (negative) {
    for (int k = 0; k <= top; ++k) copy[k] = -copy[k];
    carry(copy.data(), &copy[top]);
  }
  while (top >= 0 && copy[top] == 0) --top;
  if (top < 0) return 0;
  Wide leading = 0;
  for (int k = top; k > top - 4; --k) leading = leading << digit_bits | (k >= 0 ? copy[k] : 0);
  const bool inexact = std::any_of(copy.begin(), copy.begin() + std::max(top - 3, 0),
                                   [](std::int64_t digit) { return digit != 0; });
  const long double size =
      round_to(format, leading, inexact, (first_ + top - 3) * digit_bits + lowest_exponent);
  return negative ? -size : size;
}

}  // namespace fpmatrix::linear
