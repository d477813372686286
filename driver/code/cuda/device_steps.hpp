#pragma once

#include "driver/code/machine.hpp"
#include "driver/code/syntax.hpp"

namespace fpmatrix::code {

/// The base of the PTX and SASS steppers. Both languages have dotted mnemonics and predicates, and
/// put the destination first.
class DeviceStepper : public Stepper {
 public:
  using Stepper::Stepper;

 protected:
  void begin(const Instruction& instruction);
  [[nodiscard]] bool has(std::string_view modifier) const {
    return has_modifier(instruction_->mnemonic, modifier);
  }
  /// Returns what a destination holds after the current instruction, which a predicate may skip.
  TermIds guarded(const TermIds& written, const TermIds& old);
  /// Returns the words of the current floating-point instruction's result. `name` identifies an
  /// operation that has no TermKind of its own, such as "ex2.approx".
  TermIds arithmetic(TermFormat format, TermIds inputs, const std::string& name);
  /// Returns an opaque result for an instruction that is not modelled.
  TermIds unmodelled(int words, const TermIds& inputs);
  void store(TermId address, const TermIds& words, int bytes);

  const Instruction* instruction_ = nullptr;
  std::string_view opcode_;
  Words operands_;
};

}  // namespace fpmatrix::code
