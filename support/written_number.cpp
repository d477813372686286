#include "support/written_number.hpp"

#include <cctype>
#include <cerrno>
#include <charconv>
#include <cstdlib>

#include "support/text.hpp"

namespace fpmatrix {
namespace {

/// Removes and returns the text's first character if it is in `letters`. Otherwise returns 0.
char take_one_of(std::string_view& text, std::string_view letters) {
  if (text.empty() || !contains(letters, text[0])) return 0;
  const char letter = text[0];
  text.remove_prefix(1);
  return letter;
}

std::string_view take_digits(std::string_view& text, bool is_hexadecimal) {
  const auto is_digit = [&](char c) {
    return (c >= '0' && c <= '9') ||
           (is_hexadecimal && std::isxdigit(static_cast<unsigned char>(c)) != 0);
  };
  const std::string_view digits =
      text.substr(0, std::find_if_not(text.begin(), text.end(), is_digit) - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

/// Consumes "nan", "inf" or "infinity", unless it is only the start of a longer word.
bool take_name(std::string_view& text, WrittenNumber& number) {
  const std::string start = lower_case(text.substr(0, 9));
  for (const std::string_view name : {"infinity", "inf", "nan"}) {
    const auto next =
        static_cast<unsigned char>(start.size() > name.size() ? start[name.size()] : ' ');
    if (!start.starts_with(name) || std::isalnum(next) != 0 || next == '_') continue;
    number.kind = name == "nan" ? WrittenNumber::Kind::nan : WrittenNumber::Kind::infinity;
    text.remove_prefix(name.size());
    return true;
  }
  return false;
}

bool take_significand(std::string_view& text, std::string_view marks, bool is_hexadecimal,
                      WrittenNumber& number) {
  std::string_view rest = text.substr(is_hexadecimal ? 2 : 0);
  number.kind = is_hexadecimal ? WrittenNumber::Kind::hexadecimal : WrittenNumber::Kind::decimal;
  number.whole = take_digits(rest, is_hexadecimal);
  number.mark = take_one_of(rest, marks);
  number.fraction = take_digits(rest, is_hexadecimal);
  if (number.whole.empty() && number.fraction.empty()) return false;
  text = rest;
  return true;
}

void take_exponent(std::string_view& text, const NumberSyntax& syntax, WrittenNumber& number) {
  std::string_view rest = text;
  const bool is_decimal = number.kind == WrittenNumber::Kind::decimal;
  const char letter = take_one_of(rest, is_decimal ? syntax.exponent_letters : "pP");
  const char sign = take_one_of(rest, "+-");
  const std::string_view digits = take_digits(rest, false);
  const bool is_bare = is_decimal && syntax.has_bare_exponents && sign != 0 && digits.size() == 3 &&
                       number.mark != 0;
  if (digits.empty() || (letter == 0 && !is_bare)) return;
  // from_chars leaves the value as it is if there are too many digits.
  int magnitude = 1'000'000'000;
  std::from_chars(digits.data(), digits.data() + digits.size(), magnitude);
  number.exponent = sign == '-' ? -magnitude : magnitude;
  number.exponent_digits = static_cast<int>(digits.size());
  text = rest;
}

/// Returns the number as C writes it.
std::string c_spelling(const WrittenNumber& number) {
  std::string text = number.is_negative ? "-" : "";
  if (number.kind == WrittenNumber::Kind::nan) return text + "nan";
  if (number.kind == WrittenNumber::Kind::infinity) return text + "inf";
  const bool is_decimal = number.kind == WrittenNumber::Kind::decimal;
  text.append(is_decimal ? "" : "0x").append(number.whole).append(".").append(number.fraction);
  return text.append(is_decimal ? "e" : "p").append(std::to_string(number.exponent));
}

}  // namespace

std::string WrittenNumber::digits() const {
  std::string all = lower_case(std::string(whole).append(fraction));
  return all.erase(0, all.find_first_not_of('0'));
}

double WrittenNumber::to_double() const {
  const std::string text = c_spelling(*this);
  double value = 0;
  // from_chars is faster than strtod, but it cannot read 0x or a value that is out of range.
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && kind == Kind::decimal ? value : std::strtod(text.c_str(), nullptr);
}

long double WrittenNumber::to_long_double(bool* is_in_range) const {
  const std::string text = c_spelling(*this);
  errno = 0;
  const long double value = std::strtold(text.c_str(), nullptr);
  if (is_in_range != nullptr) *is_in_range = errno == 0;
  return value;
}

std::optional<WrittenNumber> read_number(std::string_view text, const NumberSyntax& syntax) {
  std::string_view rest = text;
  WrittenNumber number{.is_negative = take_one_of(rest, "+-") == '-'};
  if (!rest.empty() && contains(std::string_view("iInN"), rest[0])) {
    if (!take_name(rest, number)) return std::nullopt;
  } else {
    const bool has_prefix = rest.starts_with("0x") || rest.starts_with("0X");
    if (!(has_prefix && take_significand(rest, ".", true, number)) &&
        !take_significand(rest, syntax.decimal_marks, false, number)) {
      return std::nullopt;
    }
    take_exponent(rest, syntax, number);
  }
  number.length = text.size() - rest.size();
  return number;
}

}  // namespace fpmatrix
