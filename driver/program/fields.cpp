#include "driver/program/fields.hpp"

#include <cctype>
#include <cerrno>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "support/text.hpp"

namespace fpmatrix::program {
namespace {

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

bool is_blank(char c) {
  return std::isspace(static_cast<unsigned char>(c)) != 0;
}

std::size_t skip(std::string_view text, std::size_t at, std::string_view characters) {
  return std::min(text.find_first_not_of(characters, at), text.size());
}

bool is_one_of(std::string_view text, std::size_t at, std::string_view characters) {
  return at < text.size() && characters.find(text[at]) != std::string_view::npos;
}

/// The length of the unsigned number that the text starts with, or 0.
std::size_t magnitude_length(std::string_view text) {
  constexpr std::string_view decimal = "0123456789";
  if (is_one_of(text, 0, "iInN")) {
    const std::string start = lower_case(text.substr(0, 9));
    for (const std::string_view name : {"infinity", "inf", "nan"}) {
      const bool ends = start.size() <= name.size() || !is_word_character(start[name.size()]);
      if (start.starts_with(name) && ends) return name.size();
    }
    return 0;
  }
  const bool hex = text.starts_with('0') && is_one_of(text, 1, "xX");
  const std::string_view digits = hex ? "0123456789abcdefABCDEF" : decimal;
  const std::size_t first = hex ? 2 : 0;
  const std::size_t point = skip(text, first, digits);
  const std::size_t end = is_one_of(text, point, ".") ? skip(text, point + 1, digits) : point;
  if (point == first && end <= point + 1) return hex ? 1 : 0;
  if (!is_one_of(text, end, hex ? "pP" : "eEdD")) return end;
  const std::size_t exponent = end + (is_one_of(text, end + 1, "+-") ? 2 : 1);
  return is_one_of(text, exponent, decimal) ? skip(text, exponent, decimal) : end;
}

std::optional<long double> value_of(std::string_view number) {
  std::string text = lower_case(number);
  if (!has_text(text, "x")) text = replace_all(text, "d", "e");
  errno = 0;
  const long double value = std::strtold(text.c_str(), nullptr);
  return errno == 0 ? std::optional(value) : std::nullopt;
}

std::string digits_of(std::string_view number) {
  const bool hex = number.find_first_of("xX") != std::string_view::npos;
  std::string digits;
  for (const char c : lower_case(number.substr(0, number.find_first_of(hex ? "pP" : "eEdDiInN")))) {
    if (std::isxdigit(static_cast<unsigned char>(c)) != 0 && (c != '0' || !digits.empty())) {
      digits += c;
    }
  }
  return digits;
}

}  // namespace

Fields split_fields(std::string_view line) {
  Fields fields;
  bool in_word = false;
  bool after_blank = false;
  for (std::size_t at = 0; at < line.size();) {
    const std::size_t sign = is_one_of(line, at, "+-") ? 1 : 0;
    const std::size_t length = in_word && sign == 0 ? 0 : magnitude_length(line.substr(at + sign));
    if (length > 0) {
      fields.numbers.push_back(line.substr(at, sign + length));
      fields.shape += number_mark;
      at += sign + length;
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
  // Quadruple precision prints more digits than were read.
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
  const bool hex = number.find_first_of("xX") != std::string_view::npos;
  return number.find_first_of(hex ? "pP" : ".eEdD") != std::string_view::npos;
}

int needed_digits(std::string_view number) {
  return static_cast<int>(digits_of(number).find_last_not_of('0') + 1);
}

int significant_digits(std::string_view number) {
  return static_cast<int>(digits_of(number).size());
}

}  // namespace fpmatrix::program
