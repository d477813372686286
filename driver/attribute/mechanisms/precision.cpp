#include "driver/attribute/mechanisms/detector.hpp"
#include "driver/attribute/mechanisms/x87.hpp"

namespace fpmatrix::attribute {
namespace {

/// Looks for a constant that fits a float, where the other side has a close one that does not.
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

Evidence precision_evidence(const Pair& pair) {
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

const Detector precision_detector("precision", precision_evidence);

}  // namespace
}  // namespace fpmatrix::attribute
