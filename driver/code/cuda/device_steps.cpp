#include "driver/code/cuda/device_steps.hpp"

namespace fpmatrix::code {

void DeviceStepper::begin(const Instruction& instruction) {
  instruction_ = &instruction;
  opcode_ = opcode_of(instruction.mnemonic);
  operands_ = operands_of(instruction);
  if (instruction.operation == Operation::exchange ||
      (instruction.flow == Flow::call && !instruction.internal)) {
    machine_.forget_memory();
  }
}

TermIds DeviceStepper::guarded(const TermIds& written, const TermIds& old) {
  if (guard_of(*instruction_).empty()) return written;
  return machine_.opaque(static_cast<int>(written.size()), "guarded", {written.back(), old.back()});
}

TermIds DeviceStepper::unmodelled(int words, const TermIds& inputs) {
  TermIds result = machine_.opaque(words, instruction_->mnemonic, inputs);
  if (instruction_->operation > Operation::move) machine_.compute(terms_[result[0]]);
  return result;
}

TermIds DeviceStepper::arithmetic(TermFormat format, TermIds inputs, const std::string& name) {
  const Operation operation = instruction_->operation;
  bool plain = !instruction_->internal && operation != Operation::compare;
  for (const char* modifier : {"rz", "rm", "rp", "sat", "relu", "RZ", "RM", "RP", "SAT", "RELU",
                               "FMZ", "M2", "M4", "M8", "D2", "D4", "D8"}) {
    plain &= !has(modifier);
  }
  if (!plain) return unmodelled(words_in(format), inputs);
  Term term{TermKind::call, format, std::move(inputs)};
  const std::size_t count = term.operands.size();
  if (operation == Operation::convert) {
    const TermId rounded = terms_.round(format, term.operands[0]);
    if (rounded == term.operands[0] && !instruction_->flushes)
      return terms_.words_of(format, rounded);
    term.kind = TermKind::round;
  } else if (!instruction_->approximate && operation <= Operation::square_root) {
    if (operation == Operation::divide && count == 1) {
      term.operands.insert(term.operands.begin(), terms_.constant(format, 1));
    }
    term.kind = operation == Operation::square_root ? TermKind::square_root
                : operation == Operation::divide    ? TermKind::divide
                : count == 3                        ? TermKind::fused
                : operation == Operation::add       ? TermKind::add
                                                    : TermKind::multiply;
    if (count < 2 && term.kind <= TermKind::fused)
      return unmodelled(words_in(format), term.operands);
  } else {
    term.name = name;
  }
  term.flushes = instruction_->flushes;
  term.may_fuse = instruction_->may_fuse;
  return terms_.words_of(format, machine_.compute(std::move(term)));
}

void DeviceStepper::store(TermId address, const TermIds& words, int bytes) {
  const TermIds old = machine_.load(address, static_cast<int>(words.size()));
  const std::size_t recorded = machine_.stores.size();
  machine_.store(address, guarded(words, old), bytes);
  // Record the unguarded value: if a predicated store runs at all, it writes that value.
  if (machine_.stores.size() > recorded) machine_.stores.back().words = words;
}

}  // namespace fpmatrix::code
