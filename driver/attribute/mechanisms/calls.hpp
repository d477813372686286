#pragma once

#include "driver/attribute/mechanisms/pair.hpp"

namespace fpmatrix::attribute {

inline bool is_complex_call(const Instruction& i) {
  return i.operation == Operation::math_call && i.callee.ends_with("c3");
}

inline std::set<std::string> library_calls(const ExecutedCode& side) {
  std::set<std::string> calls;
  for (const Instruction& i : side.instructions) {
    if (i.x87 && i.operation == Operation::elementary) calls.insert(i.mnemonic);
    // Square root is correctly rounded in every library.
    if (i.operation != Operation::math_call || is_complex_call(i) || i.callee.starts_with("sqrt"))
      continue;
    calls.insert(i.callee);
  }
  return calls;
}

}  // namespace fpmatrix::attribute
