#include "driver/attribute/width_evidence.hpp"

#include <array>
#include <cmath>
#include <set>

namespace fpmatrix::attribute {
namespace {

int x87_bits(const Side& side) {
  constexpr std::array bits = {24, 64, 53, 64};
  return bits.at(side.control.x87 >> 8 & 3);
}

bool is_x87_arithmetic(const Instruction& i) {
  return i.x87 && is_arithmetic(i);
}

/// x87 code that rounds as the declared type does, but for the moment at which it happens.
bool has_wider_x87(const Pair& pair) {
  return x87_bits(pair.with) >= pair.significand_bits && pair.significand_bits < 64;
}

/// One operation, rounded first to 2p + 2 bits or more and then to p, is still correctly rounded.
bool second_rounding_is_harmless(const Pair& pair) {
  return pair.significand_bits > 0 && x87_bits(pair.with) >= 2 * pair.significand_bits + 2;
}

/// A constant that fits a float, where the other side has one nearby that does not.
Evidence shortened_constant(const Pair& pair) {
  const auto fits_float = [](double value) { return static_cast<float>(value) == value; };
  const std::set<double> ours = constants_of<double>(pair.with);
  for (const double full : constants_of<double>(pair.without)) {
    if (fits_float(full) || ours.contains(full)) continue;
    for (const double cut : ours) {
      if (fits_float(cut) && std::abs(cut - full) < 0x1p-20 * std::abs(full)) {
        return fmt::format("the constant {} is cut to a float's {}", full, cut);
      }
    }
  }
  return {};
}

}  // namespace

Evidence excess_precision(const Pair& pair) {
  const Predicate unrounded = [](const Instruction& i) { return i.uses_unrounded; };
  const Predicate extended_call = [](const Instruction& i) { return i.callee.ends_with("xc3"); };
  if (!has_wider_x87(pair)) return {};
  if (pair.gain(extended_call) > 0)
    return pair.tally("call", extended_call, " to an 80-bit routine");
  if (Pair::count(pair.with, unrounded) == 0) return {};
  if (pair.gain(unrounded) == 0 && !pair.arithmetic_differs()) return {};
  return pair.tally("x87 instruction", unrounded, " using a value that no store has rounded");
}

Evidence double_rounding(const Pair& pair) {
  if (!has_wider_x87(pair) || second_rounding_is_harmless(pair) ||
      pair.gain(is_x87_arithmetic) <= 0 || excess_precision(pair)) {
    return {};
  }
  return pair.tally("x87 operation", is_x87_arithmetic,
                    fmt::format(" rounded to {} bits and again when stored", x87_bits(pair.with)));
}

Evidence precision(const Pair& pair) {
  const bool uses_x87 = Pair::count(pair.with, is_x87_arithmetic) > 0;
  const bool may_use_x87 = uses_x87 || Pair::count(pair.with, does(Operation::math_call)) > 0;
  if (may_use_x87 && x87_bits(pair.with) != x87_bits(pair.without)) {
    return fmt::format("the x87 control word is {:#06x} ({} bits) against {:#06x} ({} bits)",
                       pair.with.control.x87, x87_bits(pair.with), pair.without.control.x87,
                       x87_bits(pair.without));
  }
  if (pair.gain(is_x87_arithmetic) > 0 && x87_bits(pair.with) < pair.significand_bits) {
    return pair.tally("x87 operation", is_x87_arithmetic,
                      fmt::format(" under a control word that keeps {} bits", x87_bits(pair.with)));
  }
  const auto in_format = [](int bits) -> Predicate {
    return [bits](const Instruction& i) {
      return is_arithmetic(i) && !i.x87 && i.format_bits == bits;
    };
  };
  if (pair.gain(in_format(32)) * pair.gain(in_format(64)) < 0) {
    return pair.tally("single-precision operation", in_format(32));
  }
  const Predicate is_long_double = [](const Instruction& i) {
    return is_x87_arithmetic(i) && !i.i386;
  };
  if (!uses_x87 && Pair::count(pair.without, is_long_double) > 0) {
    return "no x87 arithmetic, against long double's " + Pair::names(pair.without, is_long_double);
  }
  return shortened_constant(pair);
}

}  // namespace fpmatrix::attribute
