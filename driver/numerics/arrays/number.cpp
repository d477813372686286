#include "driver/numerics/arrays/number.hpp"

#include <algorithm>
#include <cctype>
#include <cfloat>
#include <cmath>

#include "support/written_number.hpp"

namespace fpmatrix::arrays {
namespace {

constexpr NumberSyntax table_syntax{
    .decimal_marks = ".,", .exponent_letters = "eEdDfQ", .has_bare_exponents = true};

/// Reads Microsoft's 1.#INF, 1.#IND, 1.#QNAN and 1.#SNAN, which printf pads as in 1.#INF00e+000.
std::optional<Numeral> parse_microsoft_name(std::string_view text) {
  if (!text.starts_with("1.#") && !text.starts_with("1,#")) return std::nullopt;
  const std::string_view name = text.substr(3, text.find_last_not_of("0eE+") - 2);
  if (name == "INF") return Numeral{.value = HUGE_VAL, .exact = true};
  if (name != "IND" && name != "QNAN" && name != "SNAN") return std::nullopt;
  return Numeral{.value = NAN, .exact = true};
}

/// Returns whether the text is a NaN with a payload, such as nan(0x8) or nan(ind).
bool has_nan_payload(std::string_view text) {
  return text.ends_with(')') && lower_case(text.substr(0, 4)) == "nan(" &&
         std::all_of(text.begin() + 4, text.end() - 1,
                     [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

/// Reads text that is one number and nothing else.
std::optional<Numeral> parse_whole(std::string_view text) {
  if (const auto special = parse_microsoft_name(text)) return special;
  // Julia writes NaN32 and Inf16.
  const bool is_name = !text.empty() && contains(std::string_view("iInN"), text[0]);
  if (is_name && (text.ends_with("32") || text.ends_with("16"))) text.remove_suffix(2);
  if (has_nan_payload(text)) text = text.substr(0, 3);
  const std::optional<WrittenNumber> number = read_number(text, table_syntax);
  if (!number || number->length != text.size()) return std::nullopt;
  const double value = number->to_double();
  if (is_name) return Numeral{.value = value, .exact = true};
  if (std::isinf(value) || number->exponent_digits > 4) return std::nullopt;
  if (number->kind == WrittenNumber::Kind::hexadecimal) {
    // Without its exponent, "0x3f800000" is more likely a float's bits than an integer.
    if (number->exponent_digits == 0 || text.size() > 100) return std::nullopt;
    return Numeral{.value = value, .exact = true, .text = text};
  }
  return Numeral{value,
                 static_cast<int>(number->digits().size()),
                 static_cast<int>(number->fraction.size()),
                 static_cast<int>(number->last_place()),
                 number->exponent_digits,
                 number->mark,
                 false,
                 text};
}

std::optional<Numeral> parse_real(std::string_view text) {
  text = trim(text);
  constexpr std::string_view typeset_minus = "−";
  bool negative = text.starts_with(typeset_minus);
  if (negative) {
    text.remove_prefix(typeset_minus.size());
  } else if (text.starts_with('+') || text.starts_with('-')) {
    negative = text[0] == '-';
    text.remove_prefix(1);
  }
  text = trim(text);
  if (text.starts_with('+') || text.starts_with('-')) return std::nullopt;
  std::optional<Numeral> numeral = parse_whole(text);
  if (numeral && negative) numeral->value = -numeral->value;
  return numeral;
}

/// Parses a complex number whose imaginary unit has been removed, such as "1+2" or "2".
std::optional<Number> parse_sum(std::string_view text) {
  if (text.ends_with('*')) text.remove_suffix(1);  // Julia writes NaN*im.
  // Only the real part's own sign and that of its exponent can come before the operator.
  int signs = 0;
  for (std::size_t at = 1; at < text.size() && signs < 3; ++at) {
    if (text[at] != '+' && text[at] != '-') continue;
    ++signs;
    const auto real = parse_real(text.substr(0, at));
    const auto imaginary = parse_real(text.substr(at));
    if (real && imaginary) return Number{*real, imaginary};
  }
  const auto imaginary = parse_real(text);
  if (!imaginary) return std::nullopt;
  return Number{{.exact = true}, imaginary};
}

}  // namespace

bool Numeral::is_long() const {
  if (exact) return !text.empty();
  return digits > DBL_DIG || (digits > 0 && std::abs(value) < DBL_MIN);
}

Decimal Numeral::magnitude() const {
  return text.empty() ? Decimal() : decimal_of(*read_number(text, table_syntax));
}

std::optional<Number> parse_number(std::string_view cell) {
  // NumPy 2 prints a scalar with its type, as in np.float64(0.1) and np.longdouble('0.1').
  if (cell.starts_with("np.") && cell.ends_with(')') && has_text(cell, "(")) {
    cell = cell.substr(cell.find('(') + 1, cell.size() - cell.find('(') - 2);
    if (cell.size() > 2 && cell.front() == '\'') cell = cell.substr(1, cell.size() - 2);
  }
  if (cell.starts_with('(') && cell.ends_with(')')) {
    cell = trim(cell.substr(1, cell.size() - 2));
    const std::size_t comma = cell.find(has_text(cell, ";") ? ';' : ',');
    if (comma != std::string_view::npos) {
      const auto real = parse_real(cell.substr(0, comma));
      const auto imaginary = parse_real(cell.substr(comma + 1));
      if (real && imaginary) return Number{*real, imaginary};
      return std::nullopt;
    }
    // An accountant's (1.5) is negative, so only a complex number may stand in parentheses.
    if (!cell.ends_with('j')) return std::nullopt;
  }
  for (const std::string_view unit : {"im", "i", "j"}) {
    if (cell.ends_with(unit)) return parse_sum(cell.substr(0, cell.size() - unit.size()));
  }
  const auto real = parse_real(cell);
  if (!real) return std::nullopt;
  return Number{*real};
}

void FormatSurvey::add(const Numeral& numeral) {
  ends_short_ = false;
  const auto nearest = static_cast<float>(numeral.value);
  if (numeral.exact) {
    fits_f32_ &= nearest == numeral.value || std::isnan(nearest);
    return;
  }
  if (count_ == 0) first_ = numeral;
  const bool like_first = numeral.decimals == first_.decimals &&
                          (numeral.exponent_digits > 0) == (first_.exponent_digits > 0);
  const bool lacks_part = numeral.decimals < first_.decimals ||
                          numeral.exponent_digits < std::min(first_.exponent_digits, 2);
  ends_short_ = count_ >= 3 && ((same_layout_ && first_.decimals >= 3 && lacks_part) ||
                                (fewest_digits_ >= 6 && numeral.digits < fewest_digits_ - 2));
  ++count_;
  same_layout_ &= like_first;
  all_integers_ &= numeral.is_integer();
  last_place_ = std::min(last_place_, numeral.last_place);
  fewest_digits_ = std::min(fewest_digits_, numeral.digits);
  if (numeral.digits > most_digits_) longest_ = 0;
  most_digits_ = std::max(most_digits_, numeral.digits);
  longest_ += numeral.digits == most_digits_;
  if (!fits_f32_ || numeral.value == 0) return;
  const double half = linear::Digits{1000, numeral.last_place}.half_unit(numeral.value);
  fits_f32_ = std::abs(nearest - numeral.value) <= half * (1 + 1e-6);
  // A double would seldom come this near a float, unless it is a round number.
  const double units = std::ldexp(nearest, 12 - std::ilogb(numeral.value));
  float_evidence_ += half < std::abs(numeral.value) * 0x1p-26 && units != std::rint(units) &&
                     !numeral.is_integer();
}

void FormatSurvey::describe(Array& array) const {
  array.fits_f32 = fits_f32_;
  if (!fits_f32_ && !all_integers_) {
    array.format = host_ref::f64;
  } else if (float_evidence_ >= (most_digits_ >= 12 ? 1 : 6)) {
    array.format = host_ref::f32;
  }
  if (count_ == 0) return;
  const bool fixed = same_layout_ && first_.decimals >= (count_ >= 8 ? 2 : 3) && count_ >= 2;
  const bool mostly_full = count_ >= 8 && most_digits_ >= 3 && 2 * longest_ >= count_;
  array.looks_rounded = !all_integers_ && (fixed || mostly_full || most_digits_ >= 6);
  const bool scientific = same_layout_ && first_.exponent_digits > 0;
  if (array.looks_rounded || (most_digits_ >= 4 && !all_integers_)) {
    array.view.digits = {std::max(most_digits_, 1)};
    if (!scientific) array.view.digits.last_place = last_place_;
  } else {
    // Assumes printf's %g, which drops trailing zeros.
    array.view.digits = {std::max(most_digits_, 6)};
  }
  array.printed = array.view.digits;
}

}  // namespace fpmatrix::arrays
