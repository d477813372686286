#include <utility>

#include "driver/code/cuda/device.hpp"
#include "driver/code/reader.hpp"
#include "driver/code/syntax.hpp"

namespace fpmatrix::code {
namespace {

bool is_toolkit_routine(std::string_view symbol) {
  return has_text(symbol, "__internal_") || has_text(symbol, "__cuda_sm") ||
         is_math_routine(symbol);
}

/// Returns the target of "bra L", "call (result), f, (argument)" or "BRA !P0, `(L)".
std::string_view destination_of(const Instruction& instruction) {
  std::string_view text = instruction.text;
  if (instruction.view == View::sass) {
    take_until(text, '(');
    return take_until(text, ')');
  }
  for (const std::string_view operand : operands_of(instruction)) {
    if (!operand.starts_with('(')) return operand;
  }
  return {};
}

}  // namespace

Instruction& DeviceFunction::add(View view, std::string_view text) {
  Instruction& instruction = code_.emplace_back();
  instruction.view = view;
  instruction.text = single_spaced(text);
  const bool guarded = instruction.text.starts_with('@');
  if (guarded) take_word(text);
  instruction.mnemonic = take_word(text);
  const std::string_view opcode = opcode_of(instruction.mnemonic);
  if (is_one_of(opcode, {"bra", "BRA"})) {
    instruction.flow = guarded || has_text(text, ",") ? Flow::branch : Flow::jump;
  } else if (is_one_of(opcode, {"ret", "exit", "trap", "brx", "RET", "EXIT", "BRX", "BPT"})) {
    instruction.flow = guarded ? Flow::branch : Flow::leave;
  } else if (is_one_of(opcode, {"call", "CALL"})) {
    instruction.flow = Flow::call;
  } else if (view == View::ptx) {
    classify_ptx(instruction);
  } else {
    classify_sass(instruction);
  }
  return instruction;
}

Instructions DeviceFunction::finish(std::string_view symbol) {
  const bool internal = is_toolkit_routine(symbol);
  for (std::size_t at = 0; at < code_.size(); ++at) {
    Instruction& instruction = code_[at];
    instruction.entry = at == 0;
    instruction.internal |= internal;
    if (instruction.flow == Flow::next || instruction.flow == Flow::leave) continue;
    const std::string_view destination = destination_of(instruction);
    if (const auto label = labels_.find(destination); label != labels_.end()) {
      instruction.jump = static_cast<int>(label->second - at);
    } else if (instruction.flow == Flow::call) {
      instruction.callee = destination;
      if (is_math_routine(destination)) instruction.operation = Operation::math_call;
    }
  }
  labels_.clear();
  code_.shrink_to_fit();
  return std::exchange(code_, {});
}

}  // namespace fpmatrix::code
