#pragma once

#include <cstdint>
#include <string_view>

#include "driver/code/listing.hpp"

namespace fpmatrix::code {

/// Sets the fields that follow from the instruction's text and mnemonic.
void classify_x86(Instruction& instruction);
/// Sets `spill` and `uses_unrounded`, following the register stack across branches and returns.
void trace_x87_roundings(Listing& listing);

/// Returns the width in bits of the widest vector register in the text, or 0.
int widest_register(std::string_view text);

/// An SSE or AVX mnemonic, without its "v", split into stem and suffix: "fmadd231" and "sd".
struct VectorForm {
  std::string_view stem;
  int format_bits = 0;  ///< 0 if it has no floating-point suffix.
  bool packed = false;
};
VectorForm vector_form(std::string_view mnemonic);

/// An x87 instruction with its suffixes and implicit operands decoded.
struct X87Form {
  std::string_view stem;  ///< "fadd" for fadds, fiaddl and faddp.
  bool integer = false;   ///< The memory operand is an integer.
  int memory_bits = 0;    ///< 0 if there is no memory operand.
  int other = 1;          ///< The stack register that is used besides st(0).
  bool into_other = false;
  int pops = 0;
};
X87Form x87_form(const Instruction& instruction);

/// A parsed memory operand, such as "-0x8(%rbp,%rax,4)".
struct MemoryOperand {
  std::int64_t displacement = 0;
  std::string_view base;
  std::string_view index;
  int scale = 1;
};
bool is_memory(std::string_view operand);
MemoryOperand memory_operand(std::string_view operand);

}  // namespace fpmatrix::code
