#include "driver/check/distance.hpp"

#include <cmath>
#include <cstdlib>

#include "driver/program/fields.hpp"
#include "support/text.hpp"

namespace fpmatrix::check {
namespace {

using host_ref::Format;

struct Printed {
  long double value = 0;
  long double step = 0;  ///< Of the last digit. 0 if the text is exact.
  bool is_count = false;
};

Printed read_printed(std::string_view number) {
  std::string text = lower_case(number);
  const bool hex = has_text(text, "x");
  if (!hex) text = replace_all(text, "d", "e");
  Printed printed{std::strtold(text.c_str(), nullptr)};
  // %.17g prints large doubles without a point.
  printed.is_count = !program::is_fractional(number) && (hex || std::fabs(printed.value) < 0x1p53L);
  if (hex) return printed;
  const std::size_t mark = std::min(text.find('e'), text.size());
  const std::size_t point = std::min(text.find('.'), mark);
  const long exponent = mark < text.size() ? std::strtol(&text[mark + 1], nullptr, 10) : 0;
  const std::size_t decimals = point < mark ? mark - point - 1 : 0;
  printed.step = std::pow(10.0L, static_cast<long double>(exponent) - decimals);
  return printed;
}

bool can_come_from(const Printed& printed, const Format& format) {
  return std::fabs(format.round(printed.value) - printed.value) <= printed.step * 0.501L;
}

long last_place(long double value, const Format& format) {
  return format.ulp_exponent(value == 0 ? format.min_exponent() : std::ilogb(value));
}

/// The value's rank among the format's values, with both zeros at 0.
__int128 rank_of(long double value, const Format& format) {
  const long double magnitude = std::fabs(format.round(value));
  const long place = last_place(magnitude, format);
  const __int128 binades = place - last_place(0, format);
  const __int128 rank = (binades << (format.significand_bits - 1)) +
                        static_cast<__int128>(std::scalbln(magnitude, -place));
  return value < 0 ? -rank : rank;
}

}  // namespace

std::optional<Distance> distance(std::string_view one, std::string_view other,
                                 const Format& format) {
  const Printed a = read_printed(one);
  const Printed b = read_printed(other);
  if (!std::isfinite(a.value) || !std::isfinite(b.value)) return std::nullopt;
  if (a.is_count && b.is_count) return std::nullopt;
  Format unit = format;
  for (const Format& wider : {host_ref::f64, host_ref::f80}) {
    if (!can_come_from(a, unit) || !can_come_from(b, unit)) unit = wider;
  }
  const __int128 gap = rank_of(a.value, unit) - rank_of(b.value, unit);
  // %g drops trailing zeros, so the longer of the two shows the precision.
  const Printed& finer = a.step < b.step ? a : b;
  return Distance{std::fabs(static_cast<double>(gap)), unit.name,
                  static_cast<double>(std::scalbln(finer.step, -last_place(finer.value, unit)))};
}

int digits_for(const Format& format) {
  return static_cast<int>(std::ceil(format.significand_bits * std::log10(2.0))) + 1;
}

}  // namespace fpmatrix::check
