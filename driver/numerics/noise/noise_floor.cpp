#include "driver/numerics/noise/noise_floor.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace fpmatrix::noise {
namespace {

double root_mean_square(const std::vector<double>& values) {
  long double sum = 0;
  for (const long double value : values) sum += value * value;
  return values.empty() ? 0 : static_cast<double>(std::sqrt(sum / values.size()));
}

double rounded_up_to_two_digits(double value) {
  if (value == 0) return 0;
  const long double unit = std::pow(10.0L, std::floor(std::log10(value)) - 1);
  return static_cast<double>(std::ceil(value / unit) * unit);
}

}  // namespace

const char* verdict_name(RoundingVerdict verdict) {
  return verdict == RoundingVerdict::within   ? "within-rounding"
         : verdict == RoundingVerdict::beyond ? "beyond-rounding"
                                              : "unknown";
}

double NoiseFloor::spread() const {
  return root_mean_square(distances_);
}

double NoiseFloor::half_ulp() const {
  if (last_digit_ == 0 || value_ == 0) return 0;
  return std::max(DBL_TRUE_MIN, std::ldexp(DBL_EPSILON / 2, std::ilogb(value_)));
}

int NoiseFloor::trusted_digits() const {
  if (spread() == 0) return DBL_DECIMAL_DIG;
  const double digits = std::floor(std::log10(std::fabs(value_) / spread()));
  return static_cast<int>(std::clamp<double>(digits, 0, DBL_DECIMAL_DIG));
}

double NoiseFloor::largest_harmless() const {
  // The smallest change may turn the last printed digit.
  return std::max(within_spreads * std::max(spread(), half_ulp()), 1.5 * last_digit_);
}

Tolerance NoiseFloor::tolerance() const {
  constexpr double largest_relative = 0.01;
  const double amount = largest_harmless();
  const bool is_relative = amount > 0 && amount < largest_relative * std::fabs(value_);
  return {rounded_up_to_two_digits(is_relative ? amount / std::fabs(value_) : amount), is_relative};
}

double NoiseFloor::spreads_in(double difference) const {
  return difference == 0 ? 0 : difference / std::max(spread(), half_ulp());
}

RoundingVerdict NoiseFloor::judge(double difference) const {
  if (difference == 0) return RoundingVerdict::within;
  if (spreads_in(difference) > within_spreads) {
    const bool is_clear = spreads_in(difference) > beyond_spreads && difference > 1.5 * last_digit_;
    return is_clear ? RoundingVerdict::beyond : RoundingVerdict::unknown;
  }
  // A decision that flips in some runs widens the spread, and must not hide a small bug.
  constexpr double far = 1000;
  NoiseFloor near = *this;
  std::erase_if(near.distances_, [&](double distance) { return distance > far * difference; });
  const bool is_hidden =
      near.distances_.size() >= 2 && near.spreads_in(difference) > beyond_spreads;
  return is_hidden ? RoundingVerdict::unknown : RoundingVerdict::within;
}

}  // namespace fpmatrix::noise
