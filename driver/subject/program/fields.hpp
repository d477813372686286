#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fpmatrix::program {

/// Stands for a number in a shape.
inline constexpr char number_mark = '\x01';

/// A line of output, as numbers and the text around them.
struct Fields {
  std::string shape;  ///< The text with a mark for each number, and without padding.
  std::vector<std::string_view> numbers;
};

/// Finds decimal and hexadecimal numbers, Fortran's D exponents, `nan` and `inf`.
Fields split_fields(std::string_view line);

/// All NaNs are one value; the two zeros are two, unless there is a (relative) tolerance.
bool same_number(std::string_view a, std::string_view b, double tolerance);

/// (b - a) divided by the larger magnitude, so at most 2 either way. Nothing unless both are
/// finite.
std::optional<double> relative_difference(std::string_view a, std::string_view b);

bool is_hex_float(std::string_view number);
/// Whether it is written with a point or an exponent.
bool is_fractional(std::string_view number);
/// The digits printed, from the first that is not zero.
int significant_digits(std::string_view number);
/// Likewise, without the zeros at its end.
int needed_digits(std::string_view number);

}  // namespace fpmatrix::program
