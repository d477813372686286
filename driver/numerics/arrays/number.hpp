#pragma once

#include <optional>
#include <string_view>

#include "driver/numerics/arrays/array.hpp"

namespace fpmatrix::arrays {

/// A real number, and how it was written.
struct Numeral {
  double value = 0;
  int digits = 0;  ///< From the first that is not zero to the last written.
  int decimals = 0;
  int last_place = 0;  ///< The power of ten of the last digit.
  int exponent_digits = 0;
  char mark = 0;       ///< '.', ',' or none.
  bool exact = false;  ///< Hexadecimal, NaN or infinite.

  [[nodiscard]] bool is_integer() const { return !exact && mark == 0 && exponent_digits == 0; }
};

struct Number {
  Numeral real;
  std::optional<Numeral> imaginary;
};

/// A whole cell, as C, NumPy, Julia, MATLAB or Fortran print a real or complex number.
std::optional<Number> parse_number(std::string_view cell);

/// Learns from a file's numerals what its writer's format kept.
class FormatSurvey {
 public:
  void add(const Numeral& numeral);
  /// Sets the array's digits and format.
  void describe(Array& array) const;
  /// Whether the last numeral is shorter than every other would suggest.
  [[nodiscard]] bool ends_short() const { return ends_short_; }

 private:
  std::size_t count_ = 0;
  std::size_t longest_ = 0;  ///< How many have most_digits_.
  std::size_t float_evidence_ = 0;
  int most_digits_ = 0;
  int fewest_digits_ = 1000;
  int last_place_ = 1000;
  Numeral first_;
  bool all_integers_ = true;
  bool same_layout_ = true;  ///< All have the first's decimals, and an exponent if it has.
  bool fits_f32_ = true;
  bool ends_short_ = false;
};

}  // namespace fpmatrix::arrays
