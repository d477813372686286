#pragma once

#include <array>
#include "driver/attribute/mechanisms/pair.hpp"

namespace fpmatrix::attribute {

inline int x87_bits(const ExecutedCode& side) {
  constexpr std::array bits = {24, 64, 53, 64};
  return bits.at(side.control.x87 >> 8 & 3);
}

inline bool is_x87_arithmetic(const Instruction& i) {
  return i.x87 && is_arithmetic(i);
}

/// Returns whether the x87 keeps at least the declared type's precision, and that type is narrower
/// than long double. Only the point at which a value is rounded can then differ.
inline bool has_wider_x87(const Pair& pair) {
  return x87_bits(pair.with) >= pair.significand_bits && pair.significand_bits < 64;
}

}  // namespace fpmatrix::attribute
