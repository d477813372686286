#include <set>

#include "driver/code/cuda/device.hpp"
#include "driver/code/syntax.hpp"

// nvcc gives inlined libdevice code the source line of the call, so that code can be recognised
// only by its instruction patterns.
namespace fpmatrix::code {
namespace {

bool is_immediate(std::string_view operand) {
  return operand.starts_with('0');
}

bool is_float_register(std::string_view operand) {
  return operand.starts_with("%f");
}

/// Returns whether a move reinterprets the bits of a floating-point number as integers, or back.
bool reinterprets(const Instruction& instruction) {
  if (!starts_with_any(instruction.mnemonic, {"mov.b32", "mov.b64"})) return false;
  const Words operands = operands_of(instruction);
  return operands.size() == 2 && !is_immediate(operands[1]) &&
         is_float_register(operands[0]) != is_float_register(operands[1]);
}

/// Reclassifies a 16-bit FMA with a neutral constant as an add or a multiply. Before sm_90,
/// cuda_bf16.h writes both as FMAs.
void reclassify_neutral_fma(Instruction& fma, const Words& constants) {
  if (fma.format_bits != 16) return;
  if (starts_with_any(constants[1], {"0x3f80", "0xbf80"})) fma.operation = Operation::add;
  if (constants[2].starts_with("0x8000")) fma.operation = Operation::multiply;
}

/// The instructions of one source line.
struct LineUse {
  std::vector<Instruction*> code;
  /// Instructions that are typical of libdevice and rare in user code: bit manipulation of a
  /// number, and FMAs whose constants are in registers. FMAs from contraction use immediates.
  std::set<const Instruction*> marks;
  int polynomial_steps = 0;
  bool works_on_bits = false;
  bool names_table = false;  ///< The line refers to a libdevice table of coefficients.
};

void mark_routine(const LineUse& line) {
  const Instruction* first = *line.marks.begin();
  const Instruction* last = *line.marks.rbegin();
  std::set<std::string_view> own;  // The routine's arguments, constants and results.
  for (const Instruction* mark : line.marks) {
    for (const std::string_view operand : operands_of(*mark)) own.insert(operand);
  }
  for (Instruction* instruction : line.code) {
    const Words operands = operands_of(*instruction);
    if (operands.empty() || instruction < first || instruction->mnemonic.starts_with("ld.global.f"))
      continue;
    const bool fused = instruction->operation == Operation::fused;
    // The last step scales the result by a power of two, made from bits.
    const bool scales = instruction <= last + 2 && instruction->operation == Operation::multiply;
    const auto foreign = [&](std::string_view operand) {
      return is_float_register(operand) ? !own.contains(operand) : fused && is_immediate(operand);
    };
    if ((instruction > last && !scales) ||
        std::any_of(operands.begin() + 1, operands.end(), foreign))
      continue;
    instruction->internal = true;
    own.insert(operands[0]);
  }
}

}  // namespace

void mark_inlined_routines(Instructions& code) {
  std::map<std::string_view, std::string_view> constants;
  std::map<std::vector<SourceLine>, LineUse> lines;
  for (Instruction& instruction : code) {
    LineUse& line = lines[instruction.lines];
    line.code.push_back(&instruction);
    const Words operands = operands_of(instruction);
    if (operands.size() < 2) continue;
    if (instruction.operation == Operation::fused && operands.size() == 4) {
      const Words held{constants[operands[1]], constants[operands[2]], constants[operands[3]]};
      reclassify_neutral_fma(instruction, held);
      if (instruction.format_bits != 16 && std::any_of(held.begin(), held.end(), is_immediate)) {
        line.marks.insert(&instruction);
        ++line.polynomial_steps;
      }
    } else if (reinterprets(instruction) || instruction.mnemonic.starts_with("cvt.rni") ||
               instruction.mnemonic.starts_with("ex2.approx.ftz")) {
      line.marks.insert(&instruction);
      line.works_on_bits = true;
    }
    constants[operands[0]] = instruction.mnemonic.starts_with("mov") ? operands[1] : "";
    line.names_table |= operands[1].starts_with("__cudart_");
    if (line.names_table && instruction.mnemonic.starts_with("ld.global.nc")) {
      for (const std::string_view member : members_of(operands[0])) constants[member] = "0";
    }
  }
  for (const auto& [source, line] : lines) {
    if (line.works_on_bits && line.polynomial_steps >= 3) mark_routine(line);
  }
}

}  // namespace fpmatrix::code
