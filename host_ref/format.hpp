#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace fpmatrix::host_ref {

/// A binary floating-point format. A long double holds every value of every format exactly.
struct Format {
  std::string_view name;
  int significand_bits;  ///< Includes the leading bit.
  int exponent_bits;
  int bytes;  ///< The size of an element in a file, including padding.

  [[nodiscard]] int max_exponent() const { return (1 << (exponent_bits - 1)) - 1; }
  [[nodiscard]] int min_exponent() const { return 1 - max_exponent(); }
  [[nodiscard]] long double largest() const;
  /// Returns the exponent of one ULP for numbers in [2^exponent, 2^(exponent+1)).
  [[nodiscard]] long ulp_exponent(long exponent) const;

  /// Rounds to the nearest value of this format, with ties to even.
  [[nodiscard]] long double round(long double value) const;
  [[nodiscard]] long double decode(const char* element) const;
  [[nodiscard]] std::vector<long double> decode_all(std::string_view elements) const;
  /// Rounds the value and appends its bytes. Every NaN gets the same encoding, and padding is zero.
  void encode(long double value, std::string& elements) const;
  /// Returns the encoding in hexadecimal, as in "0x3f800000".
  [[nodiscard]] std::string bits(long double value) const;
};

inline constexpr Format f16{"f16", 11, 5, 2};
inline constexpr Format bf16{"bf16", 8, 8, 2};
inline constexpr Format f32{"f32", 24, 8, 4};
inline constexpr Format f64{"f64", 53, 11, 8};
inline constexpr Format f80{"f80", 64, 15, 16};

/// Rounds the result of one operation in long double as the x87 does. That changes it only on a
/// host whose long double is wider, such as AArch64.
inline long double as_x87(long double result) {
  return std::numeric_limits<long double>::digits == 64 ? result : f80.round(result);
}

/// The types that a kernel is instantiated with.
struct Precision {
  std::string name;
  Format data;
  std::string type;
  std::string accumulator;

  [[nodiscard]] bool is_mixed() const { return type != accumulator; }
};

const std::vector<Precision>& precisions();
/// Throws Error for an unknown name.
const Precision& precision_named(const std::string& name);

/// Makes equal results equal bytes: clears padding, and gives every NaN one sign and payload,
/// which IEEE 754 leaves to the hardware.
void canonicalise(const Format& format, std::string& elements);

}  // namespace fpmatrix::host_ref
