#include "driver/numerics/logs/fields.hpp"

#include <cctype>
#include <cfloat>
#include <cmath>
#include <optional>
#include <set>

#include "support/text.hpp"
#include "support/written_number.hpp"

namespace fpmatrix::logs {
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

/// Returns whether the number could as well be a checksum in hexadecimal, as 00e1 could. Programs
/// write the exponent of a real number with a sign, or its significand with a point.
bool may_be_checksum(std::string_view text) {
  const WrittenNumber number = as_written(text);
  return number.kind == WrittenNumber::Kind::decimal && number.exponent_digits > 0 &&
         text.find_first_of(".+-") == std::string_view::npos;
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

std::string without_date_words(std::string_view shape, std::string_view placeholder) {
  static const std::set<std::string, std::less<>> words = [] {
    std::set<std::string, std::less<>> all{"am", "pm", "sept"};
    for (const std::string_view word :
         split("january february march april may june july august september october november "
               "december monday tuesday wednesday thursday friday saturday sunday",
               ' ')) {
      all.emplace(word);
      all.emplace(word.substr(0, 3));
    }
    return all;
  }();
  std::string rest;
  for (std::size_t at = 0; at < shape.size();) {
    std::size_t end = at;
    while (end < shape.size() && is_word_character(shape[end])) ++end;
    const std::string_view word = shape.substr(at, std::max<std::size_t>(end - at, 1));
    rest += words.contains(lower_case(word)) ? placeholder : word;
    at += word.size();
  }
  return rest;
}

bool same_number(std::string_view a, std::string_view b, double tolerance) {
  if (a == b) return true;
  if ((may_be_checksum(a) || may_be_checksum(b)) && a.size() == b.size())
    return lower_case(a) == lower_case(b);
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
  // Between a decimal and a hexadecimal number, only the value can be compared, so it has to be
  // exact.
  if (is_hex_float(a) != is_hex_float(b))
    return needed_digits(is_hex_float(a) ? a : b) <= LDBL_MANT_DIG / 4;
  const bool are_hexadecimal = a.find_first_of("xX") != a.npos && b.find_first_of("xX") != b.npos;
  const int exact_digits = are_hexadecimal ? LDBL_MANT_DIG / 4 - 1 : LDBL_DIG;
  return std::max(significant_digits(a), significant_digits(b)) <= exact_digits ||
         stripped(digits_of(a)) == stripped(digits_of(b));
}

std::optional<double> relative_difference(std::string_view a, std::string_view b) {
  const auto x = value_of(a);
  const auto y = value_of(b);
  if (!x || !y || !std::isfinite(*x) || !std::isfinite(*y)) return std::nullopt;
  const long double larger = std::max(std::fabs(*x), std::fabs(*y));
  return larger == 0 ? 0 : static_cast<double>((*y - *x) / larger);
}

std::optional<long double> finite_value(std::string_view number) {
  const auto value = number.empty() ? std::nullopt : value_of(number);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

double double_of(std::string_view number) {
  return as_written(number).to_double();
}

double last_digit_of(std::string_view number) {
  const WrittenNumber written = as_written(number);
  // Hexadecimal loses nothing.
  if (is_hex_float(number)) return DBL_TRUE_MIN;
  if (!written.is_fractional()) return 0;
  const bool is_whole_zero = written.digits().empty() && written.fraction.size() >= DBL_DIG;
  return is_whole_zero ? DBL_TRUE_MIN
                       : std::max(DBL_TRUE_MIN, std::pow(10.0, written.last_place()));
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

}  // namespace fpmatrix::logs
