#pragma once

#include <vector>

// The rule that tells rounding from anything larger. docs/significance.md explains it.
namespace fpmatrix::noise {

/// The verdict on several outputs is the last of theirs in this order.
enum class RoundingVerdict { within, unknown, beyond };
const char* verdict_name(RoundingVerdict verdict);

/// A difference of at most this many spreads is within rounding.
inline constexpr double within_spreads = 5;
/// A difference of more than this many spreads is beyond rounding.
inline constexpr double beyond_spreads = 25;

struct Tolerance {
  double amount = 0;
  bool is_relative = false;
};

/// How far one number moves when the program's roundings are perturbed.
class NoiseFloor {
 public:
  /// `last_digit` is the worth of the last printed digit. It is 0 for an integer.
  NoiseFloor(double value, double last_digit) : value_(value), last_digit_(last_digit) {}

  /// Adds a run's distance from the unperturbed value.
  void add(double distance) { distances_.push_back(distance); }

  /// Returns the root mean square of the distances.
  [[nodiscard]] double spread() const;
  /// Returns how many leading decimal digits of the value rounding leaves alone, at most 17.
  [[nodiscard]] int trusted_digits() const;
  /// Returns the largest absolute difference that a test should accept.
  [[nodiscard]] double largest_harmless() const;
  /// Returns that difference rounded up to two digits. It is absolute if the value is mostly noise.
  [[nodiscard]] Tolerance tolerance() const;
  /// Returns the difference in spreads. The spread of a fraction counts as at least half an ULP.
  [[nodiscard]] double spreads_in(double difference) const;

  [[nodiscard]] RoundingVerdict judge(double difference) const;

 private:
  [[nodiscard]] double half_ulp() const;

  double value_;
  double last_digit_;
  std::vector<double> distances_;
};

}  // namespace fpmatrix::noise
