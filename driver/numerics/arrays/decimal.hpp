#pragma once

#include <string>

#include "support/written_number.hpp"

namespace fpmatrix::arrays {

/// The exact magnitude of a finite number, with any number of digits.
struct Decimal {
  std::string digits;   ///< Has no leading zeros, and is empty for zero.
  long last_place = 0;  ///< The power of ten of the last digit.

  /// Returns the same value without trailing zeros.
  [[nodiscard]] Decimal trimmed() const;
  [[nodiscard]] bool equals(const Decimal& other) const;
  /// Returns whether rounding to a multiple of 10^`place` gives `other`. A tie may go either way.
  [[nodiscard]] bool rounds_to(const Decimal& other, long place) const;
  /// Returns text such as "15e-1", which is the same for equal values.
  [[nodiscard]] std::string canonical_text() const;
};

/// Converts a decimal or hexadecimal number. The cost of the latter grows with its exponent.
Decimal decimal_of(const WrittenNumber& number);
Decimal decimal_of(double value);

}  // namespace fpmatrix::arrays
