#include "driver/subject/program/fields.hpp"

#include <cctype>
#include <cfloat>
#include <cmath>
#include <optional>

#include "support/text.hpp"
#include "support/written_number.hpp"

namespace fpmatrix::program {
namespace {

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

bool is_blank(char c) {
  return std::isspace(static_cast<unsigned char>(c)) != 0;
}

/// Parses a number. Any other text gives a zero without digits.
WrittenNumber as_written(std::string_view number) {
  return read_number(number).value_or(WrittenNumber());
}

std::optional<long double> value_of(std::string_view number) {
  bool is_in_range = false;
  const long double value = as_written(number).to_long_double(&is_in_range);
  return is_in_range ? std::optional(value) : std::nullopt;
}

std::string digits_of(std::string_view number) {
  return as_written(number).digits();
}

}  // namespace

Fields split_fields(std::string_view line) {
  Fields fields;
  bool in_word = false;
  bool after_blank = false;
  for (std::size_t at = 0; at < line.size();) {
    const bool has_sign = line[at] == '+' || line[at] == '-';
    if (const auto number = in_word && !has_sign ? std::nullopt : read_number(line.substr(at))) {
      fields.numbers.push_back(line.substr(at, number->length));
      fields.shape += number_mark;
      at += number->length;
      in_word = after_blank = false;
      continue;
    }
    const char c = line[at++];
    if (!is_blank(c)) {
      if (after_blank && !fields.shape.empty() && fields.shape.back() != number_mark) {
        fields.shape += ' ';
      }
      fields.shape += c;
    }
    after_blank = is_blank(c);
    in_word = is_word_character(c);
  }
  return fields;
}

bool same_number(std::string_view a, std::string_view b, double tolerance) {
  if (a == b) return true;
  const auto x = value_of(a);
  const auto y = value_of(b);
  if (!x || !y) return false;
  if (std::isnan(*x) || std::isnan(*y)) return std::isnan(*x) && std::isnan(*y);
  if (tolerance > 0 && std::isfinite(*x) && std::isfinite(*y)) {
    return std::fabs(*x - *y) <= tolerance * std::max(std::fabs(*x), std::fabs(*y));
  }
  if (*x != *y || std::signbit(*x) != std::signbit(*y)) return false;
  // Quadruple precision prints more digits than a long double holds, so compare those as text.
  const auto stripped = [](std::string digits) {
    return digits.erase(digits.find_last_not_of('0') + 1);
  };
  return std::max(significant_digits(a), significant_digits(b)) <= LDBL_DIG ||
         is_hex_float(a) != is_hex_float(b) || stripped(digits_of(a)) == stripped(digits_of(b));
}

std::optional<double> relative_difference(std::string_view a, std::string_view b) {
  const auto x = value_of(a);
  const auto y = value_of(b);
  if (!x || !y || !std::isfinite(*x) || !std::isfinite(*y)) return std::nullopt;
  const long double larger = std::max(std::fabs(*x), std::fabs(*y));
  return larger == 0 ? 0 : static_cast<double>((*y - *x) / larger);
}

bool is_hex_float(std::string_view number) {
  return number.find_first_of("pP") != std::string_view::npos;
}

bool is_fractional(std::string_view number) {
  return as_written(number).is_fractional();
}

int needed_digits(std::string_view number) {
  return static_cast<int>(digits_of(number).find_last_not_of('0') + 1);
}

int significant_digits(std::string_view number) {
  return static_cast<int>(digits_of(number).size());
}

}  // namespace fpmatrix::program
