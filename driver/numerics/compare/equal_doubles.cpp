// Looks for differences between numbers that were read as the same double.

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "driver/numerics/arrays/number.hpp"
#include "driver/numerics/compare/text_differences.hpp"

namespace fpmatrix::compare {
namespace {

using arrays::Array;
using arrays::Decimal;

template <class Visit>
void for_each_place(const linear::MatrixView& view, Visit visit) {
  arrays::PageLimiter pages;
  for (std::size_t row = 0; row < view.rows; ++row) {
    for (std::size_t column = 0; column < view.columns; ++column) {
      for (int part = 0; part < view.parts(); ++part) visit(linear::Place{row, column, part});
      pages.add((view.columns == 1 ? 1 : view.column_stride) * sizeof(double));
    }
  }
}

double value_at(const Array& array, const linear::Place& place) {
  return array.view.at(place.row, place.column, place.part);
}

std::size_t offset_of(const Array& array, const linear::Place& place) {
  return array.view.offset(place.row, place.column, place.part);
}

int scale_of(const Array& array) {
  return array.long_numbers ? array.long_numbers->scale : 0;
}

std::string shortest_spelling(const Array& array, double value) {
  return array.view.scalar == linear::Scalar::f32 ? fmt::format("{}", static_cast<float>(value))
                                                  : fmt::format("{}", value);
}

/// One file's number, with all of its digits.
struct FullNumber {
  Decimal magnitude;
  bool is_binary = false;    ///< It is an element of a binary file, and the double holds all of it.
  bool is_exact = false;     ///< It is binary, hexadecimal or a long integer, and so not rounded.
  bool is_shortest = false;  ///< It is the shortest text that reads back as the double.
  bool is_double = true;     ///< It could have been printed from the double.
  std::optional<long> rounded_at;  ///< The power of ten to which its file rounds it, if any.
};

FullNumber full_number(const Array& array, const linear::Place& place) {
  const double value = value_at(array, place);
  const std::string_view spelling = array.long_spelling(offset_of(array, place));
  const Decimal exact = arrays::decimal_of(value);
  if (spelling.empty() && array.encoding != arrays::Encoding::text) return {exact, true, true};
  const std::string shortest_text = shortest_spelling(array, value);
  const Decimal shortest = arrays::parse_number(shortest_text)->real.magnitude().trimmed();
  FullNumber number{.magnitude = shortest, .is_shortest = true};
  if (!spelling.empty()) {
    const arrays::Numeral numeral = arrays::parse_number(spelling)->real;
    number.magnitude = numeral.magnitude();
    number.magnitude.last_place += scale_of(array);
    number.is_exact = numeral.exact || numeral.is_integer();
    // Some libraries print zeros in place of the digits past the 17th.
    const Decimal trimmed = number.magnitude.trimmed();
    const bool has_shortest_value = trimmed.equals(shortest);
    number.is_shortest = has_shortest_value && number.magnitude.last_place == shortest.last_place;
    number.is_double = number.is_exact
                           ? exact.equals(trimmed)
                           : has_shortest_value || exact.rounds_to(trimmed, trimmed.last_place);
  }
  if (array.looks_rounded) {
    const long end = number.magnitude.last_place + std::ssize(number.magnitude.digits);
    const long significant =
        number.magnitude.digits.empty() ? INT_MIN : end - array.printed.significant;
    number.rounded_at = std::max<long>(significant, array.printed.last_place);
  }
  return number;
}

/// Returns true if the spelling is empty, or has the digits that printf gives for the double. This
/// settles most numbers at a fraction of the cost of match_numbers.
bool is_plain_print(std::string_view spelling, double value) {
  if (spelling.empty()) return true;
  const auto number = read_number(spelling);
  if (!number || number->length != spelling.size() || !std::isnormal(value) ||
      number->kind != WrittenNumber::Kind::decimal) {
    return false;
  }
  const std::string digits = number->digits();
  std::array<char, 64> text{};
  const auto printed =
      std::to_chars(text.data(), text.data() + text.size(), std::abs(value),
                    std::chars_format::scientific, static_cast<int>(digits.size()) - 1);
  return printed.ec == std::errc() && text[0] == digits[0] &&
         std::equal(digits.begin() + 1, digits.end(), text.begin() + 2);
}

enum class Match { equal, same_digits, different };

Match match_numbers(FullNumber coarse, FullNumber fine, double value) {
  if (coarse.magnitude.equals(fine.magnitude)) return Match::equal;
  if (coarse.is_exact ||
      (!fine.is_exact && coarse.magnitude.last_place < fine.magnitude.last_place)) {
    std::swap(coarse, fine);
  }
  if (coarse.is_exact) return Match::different;
  if (fine.is_binary) {
    if (coarse.is_double) return Match::equal;
    // Some libraries print any 17 digits that read back as the double, and not the nearest.
    const bool reads_back =
        std::isnormal(value) && coarse.magnitude.trimmed().digits.size() <= DBL_DECIMAL_DIG;
    return reads_back ? Match::same_digits : Match::different;
  }
  const auto rounds_at = [&](long place) {
    return fine.magnitude.rounds_to(coarse.magnitude, place);
  };
  const long place = coarse.magnitude.last_place;
  const bool is_shorter = fine.is_exact || place > fine.magnitude.last_place;
  if (coarse.is_double && fine.is_double && is_shorter &&
      (coarse.is_shortest || rounds_at(place))) {
    return Match::equal;
  }
  return coarse.rounded_at && rounds_at(*coarse.rounded_at) ? Match::same_digits : Match::different;
}

std::string full_spelling(const Array& array, const linear::Place& place) {
  const std::string spelling(array.long_spelling(offset_of(array, place)));
  if (spelling.empty()) return shortest_spelling(array, value_at(array, place));
  return scale_of(array) == 0 ? spelling : fmt::format("1e{} * {}", scale_of(array), spelling);
}

std::string bits_at(const Array& array, const linear::Place& place) {
  const std::size_t size = array.view.scalar == linear::Scalar::f32 ? 4 : 8;
  std::uint64_t bits = 0;
  std::memcpy(&bits, static_cast<const char*>(array.view.data) + size * offset_of(array, place),
              size);
  return fmt::format("{:#x}", bits);
}

}  // namespace

void compare_long_numbers(const Array& a, const Array& b, TextComparison& found) {
  if (!a.long_numbers && !b.long_numbers) return;
  for_each_place(a.view, [&](const linear::Place& place) {
    const double x = value_at(a, place);
    const double y = value_at(b, place);
    if (x != y || std::signbit(x) != std::signbit(y)) return;
    const std::string_view spelling = a.long_spelling(offset_of(a, place));
    const std::string_view other = b.long_spelling(offset_of(b, place));
    if (spelling == other && scale_of(a) == scale_of(b)) return;
    if (is_plain_print(spelling, x) && is_plain_print(other, x)) return;
    const Match match = match_numbers(full_number(a, place), full_number(b, place), x);
    found.has_rounded_numbers |= match == Match::same_digits;
    if (match != Match::different) return;
    if (found.numbers++ == 0) found.first_number = place;
    found.differing.add([&] {
      return TextDifference{
          "digits", place_words(a.view, place), {full_spelling(a, place), full_spelling(b, place)}};
    });
  });
}

void compare_raw_nans(const Array& a, const Array& b, TextComparison& found) {
  const bool both_raw = a.encoding == arrays::Encoding::raw && b.encoding == a.encoding;
  if (!both_raw || a.view.scalar != b.view.scalar) return;
  for_each_place(a.view, [&](const linear::Place& place) {
    if (!std::isnan(value_at(a, place)) || !std::isnan(value_at(b, place))) return;
    if (bits_at(a, place) == bits_at(b, place)) return;
    found.ignored.add([&] {
      return TextDifference{
          "nan", place_words(a.view, place), {bits_at(a, place), bits_at(b, place)}};
    });
  });
}

}  // namespace fpmatrix::compare
