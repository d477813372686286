#include "driver/numerics/logs/distance.hpp"

#include <cmath>
#include <cstdlib>

#include "support/text.hpp"
#include "support/written_number.hpp"

namespace fpmatrix::logs {
namespace {

using host_ref::Format;

struct Printed {
  long double value = 0;
  long double step = 0;  ///< The value of one unit in the last digit. 0 if the text is exact.
  bool is_count = false;
};

Printed read_printed(std::string_view number) {
  const WrittenNumber written = read_number(number).value_or(WrittenNumber());
  const bool is_hexadecimal = written.kind == WrittenNumber::Kind::hexadecimal;
  Printed printed{written.to_long_double()};
  // %.17g prints large doubles without a point.
  printed.is_count =
      !written.is_fractional() && (is_hexadecimal || std::fabs(printed.value) < 0x1p53L);
  if (!is_hexadecimal) printed.step = std::pow(10.0L, written.last_place());
  return printed;
}

bool can_come_from(const Printed& printed, const Format& format) {
  return std::fabs(format.round(printed.value) - printed.value) <= printed.step * 0.501L;
}

long last_place(long double value, const Format& format) {
  return format.ulp_exponent(value == 0 ? format.min_exponent() : std::ilogb(value));
}

/// Returns the value's signed position among the format's values. Both zeros have rank 0.
__int128 rank_of(long double value, const Format& format) {
  const long double magnitude = std::fabs(format.round(value));
  const long place = last_place(magnitude, format);
  const __int128 binades = place - last_place(0, format);
  const __int128 rank = (binades << (format.significand_bits - 1)) +
                        static_cast<__int128>(std::scalbln(magnitude, -place));
  return value < 0 ? -rank : rank;
}

}  // namespace

std::optional<Distance> distance(std::string_view one, std::string_view other, const Format& format,
                                 const Format& widest) {
  const Printed a = read_printed(one);
  const Printed b = read_printed(other);
  if (!std::isfinite(a.value) || !std::isfinite(b.value)) return std::nullopt;
  if (a.is_count && b.is_count) return std::nullopt;
  Format unit = format;
  for (const Format& wider : {host_ref::f64, widest}) {
    if (!can_come_from(a, unit) || !can_come_from(b, unit)) unit = wider;
  }
  const __int128 gap = rank_of(a.value, unit) - rank_of(b.value, unit);
  // %g drops trailing zeros, so the number with the finer last digit shows the printed precision.
  const Printed& finer = a.step < b.step ? a : b;
  return Distance{std::fabs(static_cast<double>(gap)), unit.name,
                  static_cast<double>(std::scalbln(finer.step, -last_place(finer.value, unit)))};
}

int digits_for(const Format& format) {
  return static_cast<int>(std::ceil(format.significand_bits * std::log10(2.0))) + 1;
}

}  // namespace fpmatrix::logs
