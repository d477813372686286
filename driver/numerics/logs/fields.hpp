#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fpmatrix::logs {

/// The placeholder for a number in Fields::shape.
inline constexpr char number_mark = '\x01';

/// A line of output, as numbers and the text around them.
struct Fields {
  std::string shape;  ///< The text with number_mark for each number, and without padding.
  std::vector<std::string_view> numbers;
};

/// Splits a line into numbers and text. It recognises decimal and hexadecimal numbers, Fortran's D
/// exponents, `nan` and `inf`.
Fields split_fields(std::string_view line);

/// Returns the text with the placeholder for each name of a month or a weekday, and for AM and PM.
std::string without_date_words(std::string_view shape, std::string_view placeholder = "\x02");

/// Returns whether two numbers are equal within the relative tolerance. All NaNs are equal. +0 and
/// -0 differ if the tolerance is 0. Checksums such as 00e1 are compared as text.
bool same_number(std::string_view a, std::string_view b, double tolerance);

/// Returns (b - a) divided by the larger magnitude, which is between -2 and 2. Returns nothing
/// unless both numbers are finite.
std::optional<double> relative_difference(std::string_view a, std::string_view b);

/// Returns the value, or nothing unless the text is a finite number.
std::optional<long double> finite_value(std::string_view number);
/// Returns the number's value, rounded to a double. Other text gives 0.
double double_of(std::string_view number);
/// Returns the worth of the last printed digit. It is 0 for an integer, which is taken as a count.
double last_digit_of(std::string_view number);

bool is_hex_float(std::string_view number);
/// Returns whether the number is written with a point or an exponent.
bool is_fractional(std::string_view number);
/// Returns the number of printed digits, without leading zeros.
int significant_digits(std::string_view number);
/// Returns the number of printed digits, without leading or trailing zeros.
int needed_digits(std::string_view number);

}  // namespace fpmatrix::logs
