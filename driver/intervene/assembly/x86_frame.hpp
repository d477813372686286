#pragma once

#include <fmt/format.h>

#include "driver/intervene/assembly/statements.hpp"

// Helpers for code that is inserted into x86 assembly. Such code keeps its data in a frame below
// the red zone.
namespace fpmatrix::assembly {

/// It includes the 128 bytes of the red zone. It is a multiple of 64, so a call finds the stack
/// aligned as before.
inline constexpr int frame_bytes = 512;

/// Returns one line of assembly.
template <class... Args>
std::string op(fmt::format_string<Args...> format, Args&&... args) {
  return "\t" + fmt::format(format, std::forward<Args>(args)...) + "\n";
}

std::string in_frame(const std::string& code);
/// Returns the operand, adjusted for the lower stack pointer inside the frame.
std::string from_frame(std::string_view operand);
std::string original_in_frame(const Statement& instruction);

int bytes_of(std::string_view vector_register);
std::string vector_register(int bytes, int number);
/// Returns the width in bytes of the widest vector register that each function uses.
std::map<std::string_view, int> widest_registers(const AssemblyFile& file);

}  // namespace fpmatrix::assembly
