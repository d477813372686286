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

/// x87 code that rounds as the declared type does, but for the moment at which it happens.
inline bool has_wider_x87(const Pair& pair) {
  return x87_bits(pair.with) >= pair.significand_bits && pair.significand_bits < 64;
}

}  // namespace fpmatrix::attribute
