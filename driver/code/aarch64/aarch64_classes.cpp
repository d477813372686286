#include "driver/code/aarch64/aarch64.hpp"
#include "driver/code/syntax.hpp"

namespace fpmatrix::code {
namespace {

Operation aarch64_operation(std::string_view name) {
  if (is_one_of(name, {"fmadd", "fmsub", "fnmadd", "fnmsub", "fmla", "fmls", "fnmla", "fnmls",
                       "fmad", "fmsb", "fnmad", "fnmsb", "fcmla"}))
    return Operation::fused;
  if (starts_with_any(name, {"fadd", "fsub", "fabd", "fcadd"})) return Operation::add;
  if (starts_with_any(name, {"fmul", "fnmul", "frecps", "frsqrts"})) return Operation::multiply;
  if (starts_with_any(name, {"fdiv", "frecpe"})) return Operation::divide;
  if (name == "fsqrt" || name == "frsqrte") return Operation::square_root;
  if (starts_with_any(name, {"fcm", "fccmp", "facg"})) return Operation::compare;
  if (starts_with_any(name, {"fmax", "fmin"})) return Operation::min_max;
  if (name == "fabs" || name == "fneg") return Operation::sign;
  if (starts_with_any(name, {"fcvt", "frint", "scvtf", "ucvtf"})) return Operation::convert;
  return name == "fmov" || name == "fcsel" ? Operation::move : Operation::none;
}

Flow aarch64_flow(std::string_view name) {
  if (name == "bl" || name.starts_with("blr")) return Flow::call;
  if (name == "b" || name == "br") return Flow::jump;
  if (starts_with_any(name, {"b.", "cbz", "cbnz", "tbz", "tbnz"})) return Flow::branch;
  return starts_with_any(name, {"ret", "brk", "udf"}) ? Flow::leave : Flow::next;
}

int bits_of_size(char letter) {
  return letter == 'd' ? 64 : letter == 's' ? 32 : letter == 'h' ? 16 : 0;
}

}  // namespace

void classify_aarch64(Instruction& instruction) {
  instruction.view = View::aarch64;
  instruction.flow = aarch64_flow(instruction.mnemonic);
  instruction.operation = aarch64_operation(instruction.mnemonic);
  instruction.approximate = is_one_of(instruction.mnemonic, {"frecpe", "frsqrte"});
  const bool is_load = instruction.mnemonic == "ldr";
  if (instruction.operation == Operation::none && !is_load) return;
  // The first floating-point operand, such as d0 or v0.2d, gives the format.
  for (const std::string_view operand : operands_of(instruction)) {
    if (operand.size() < 2 || std::isdigit(operand[1]) == 0) continue;
    const std::size_t dot = operand.find('.');
    instruction.format_bits = bits_of_size(dot == operand.npos ? operand.front() : operand.back());
    if (instruction.format_bits == 0) continue;
    // An SVE register has at least 128 bits.
    if (dot != operand.npos) {
      const auto lanes = static_cast<int>(leading_number(operand.substr(dot + 1)));
      instruction.lanes = lanes > 0 ? lanes : 128 / instruction.format_bits;
    }
    if (is_load) instruction.operation = Operation::move;
    return;
  }
}

}  // namespace fpmatrix::code
