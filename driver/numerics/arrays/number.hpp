#pragma once

#include <optional>
#include <string_view>

#include "driver/numerics/arrays/array.hpp"
#include "driver/numerics/arrays/decimal.hpp"

namespace fpmatrix::arrays {

/// A real number, and how it was written.
struct Numeral {
  double value = 0;
  int digits = 0;  ///< Counted from the first nonzero digit to the last digit written.
  int decimals = 0;
  int last_place = 0;  ///< The power of ten of the last digit.
  int exponent_digits = 0;
  char mark = 0;          ///< The decimal mark: '.', ',' or 0 for none.
  bool exact = false;     ///< True for a hexadecimal number, a NaN or an infinity.
  std::string_view text;  ///< The spelling without its sign. It is empty for a NaN or an infinity.

  [[nodiscard]] bool is_integer() const { return !exact && mark == 0 && exponent_digits == 0; }
  /// Returns whether another number could be read as the same double.
  [[nodiscard]] bool is_long() const;
  /// Returns the exact magnitude. The numeral must be finite.
  [[nodiscard]] Decimal magnitude() const;
};

struct Number {
  Numeral real;
  std::optional<Numeral> imaginary;
};

/// Parses a whole cell as a real or complex number, as C, NumPy, Julia, MATLAB or Fortran print it.
std::optional<Number> parse_number(std::string_view cell);

/// Infers from a file's numerals how many digits were printed, and from which number format.
class FormatSurvey {
 public:
  void add(const Numeral& numeral);
  /// Sets the array's digits and format.
  void describe(Array& array) const;
  /// Returns whether the last numeral is much shorter than the others, as in a truncated file.
  [[nodiscard]] bool ends_short() const { return ends_short_; }

 private:
  std::size_t count_ = 0;
  std::size_t longest_ = 0;  ///< The number of numerals with `most_digits_` digits.
  std::size_t float_evidence_ = 0;
  int most_digits_ = 0;
  int fewest_digits_ = 1000;
  int last_place_ = 1000;
  Numeral first_;
  bool all_integers_ = true;
  /// Whether all numerals match the first in their number of decimals and use of an exponent.
  bool same_layout_ = true;
  bool fits_f32_ = true;
  bool ends_short_ = false;
};

}  // namespace fpmatrix::arrays
