#pragma once

#include <optional>
#include <string>
#include <string_view>

// This is the only parser for numbers in programs' output and in text files.
namespace fpmatrix {

/// The number notations that the parser accepts in addition to C's.
struct NumberSyntax {
  std::string_view decimal_marks = ".";
  std::string_view exponent_letters = "eEdD";
  /// Whether 1.5+100 is one number. Fortran drops the E to make room for a third digit.
  bool has_bare_exponents = false;
};

/// A number as it was written. Its views point into the text that was read.
struct WrittenNumber {
  enum class Kind { decimal, hexadecimal, infinity, nan };

  Kind kind = Kind::decimal;
  std::size_t length = 0;  ///< The length of its text, including the sign.
  bool is_negative = false;
  std::string_view whole;     ///< The digits before the decimal mark.
  char mark = 0;              ///< The decimal mark, or 0 if there is none.
  std::string_view fraction;  ///< The digits after the decimal mark.
  long exponent = 0;
  int exponent_digits = 0;

  /// Returns the digits from the first that is not zero, in lower case.
  [[nodiscard]] std::string digits() const;
  /// Returns the power of ten of a decimal's last digit.
  [[nodiscard]] long last_place() const { return exponent - static_cast<long>(fraction.size()); }
  [[nodiscard]] bool is_fractional() const { return mark != 0 || exponent_digits > 0; }
  /// Both conversions round to nearest. `is_in_range` is set to false on overflow or underflow.
  [[nodiscard]] double to_double() const;
  [[nodiscard]] long double to_long_double(bool* is_in_range = nullptr) const;
};

/// Parses the number at the start of the text. Returns nothing if there is none.
std::optional<WrittenNumber> read_number(std::string_view text, const NumberSyntax& syntax = {});

}  // namespace fpmatrix
