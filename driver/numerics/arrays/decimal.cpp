#include "driver/numerics/arrays/decimal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

namespace fpmatrix::arrays {
namespace {

/// Replaces the integer in `digits` with digits × factor + carry.
void multiply_digits(std::string& digits, std::uint64_t factor, std::uint64_t carry) {
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    carry += factor * (*digit - '0');
    *digit = static_cast<char>('0' + carry % 10);
    carry /= 10;
  }
  if (carry > 0) digits.insert(0, std::to_string(carry));
}

}  // namespace

Decimal Decimal::trimmed() const {
  const std::size_t kept = digits.find_last_not_of('0') + 1;
  if (kept == 0) return {};
  return {digits.substr(0, kept), last_place + static_cast<long>(digits.size() - kept)};
}

bool Decimal::equals(const Decimal& other) const {
  return canonical_text() == other.canonical_text();
}

bool Decimal::rounds_to(const Decimal& other, long place) const {
  const Decimal exact = trimmed();
  if (exact.last_place >= place) return equals(other);
  const long kept = std::ssize(exact.digits) - (place - exact.last_place);
  if (kept < 0) return other.digits.empty();
  Decimal rounded{exact.digits.substr(0, kept), place};
  const std::string rest = exact.digits.substr(kept);
  if (rest <= "5" && rounded.equals(other)) return true;
  multiply_digits(rounded.digits, 1, 1);
  return rest >= "5" && rounded.equals(other);
}

std::string Decimal::canonical_text() const {
  const Decimal exact = trimmed();
  return exact.digits.empty() ? "0" : fmt::format("{}e{}", exact.digits, exact.last_place);
}

Decimal decimal_of(const WrittenNumber& number) {
  if (number.kind == WrittenNumber::Kind::decimal) return {number.digits(), number.last_place()};
  const long twos = number.exponent - 4 * std::ssize(number.fraction);
  Decimal decimal{.last_place = std::min(twos, 0L)};
  for (const char digit : number.digits()) {
    multiply_digits(decimal.digits, 16, digit <= '9' ? digit - '0' : digit - 'a' + 10);
  }
  // Dividing by two is multiplying by five and moving the point.
  for (long left = std::abs(twos); left > 0;) {
    std::uint64_t factor = 1;
    for (; left > 0 && factor < 1ULL << 56; --left) factor *= twos < 0 ? 5 : 2;
    multiply_digits(decimal.digits, factor, 0);
  }
  return decimal;
}

Decimal decimal_of(double value) {
  const std::string text = fmt::format("{:a}", value);
  return decimal_of(*read_number(text));
}

}  // namespace fpmatrix::arrays
