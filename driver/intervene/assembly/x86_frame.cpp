#include "driver/intervene/assembly/x86_frame.hpp"

namespace fpmatrix::assembly {

std::string in_frame(const std::string& code) {
  return op("leaq -{}(%rsp), %rsp", frame_bytes) + code + op("leaq {}(%rsp), %rsp", frame_bytes);
}

std::string from_frame(std::string_view operand) {
  const std::size_t base = operand.find("(%rsp");
  if (base == std::string_view::npos) return std::string(operand);
  return fmt::format("{}{}{}", frame_bytes, base == 0 ? "" : "+", operand);
}

std::string original_in_frame(const Statement& instruction) {
  Strings operands;
  for (const auto operand : code::split_operands(instruction.operands)) {
    operands.push_back(from_frame(operand));
  }
  return op("{} {}", instruction.mnemonic, join(operands, ", "));
}

int bytes_of(std::string_view vector_register) {
  return vector_register[1] == 'z' ? 64 : vector_register[1] == 'y' ? 32 : 16;
}

std::string vector_register(int bytes, int number) {
  return fmt::format("%{}mm{}", bytes == 64 ? 'z' : bytes == 32 ? 'y' : 'x', number);
}

std::map<std::string_view, int> widest_registers(const AssemblyFile& file) {
  std::map<std::string_view, int> bytes;
  for (const Statement& statement : file.statements) {
    const std::string_view operands = statement.is_instruction() ? statement.operands : "";
    int& widest = bytes[statement.function];
    widest = std::max(widest, has_text(operands, "%zmm")   ? 64
                              : has_text(operands, "%ymm") ? 32
                                                           : 16);
  }
  return bytes;
}

}  // namespace fpmatrix::assembly
