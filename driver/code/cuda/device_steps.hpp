#pragma once

#include "driver/code/machine.hpp"
#include "driver/code/syntax.hpp"

namespace fpmatrix::code {

/// What PTX and SASS share: dotted mnemonics, predicates, and the destination first.
class DeviceStepper : public Stepper {
 public:
  using Stepper::Stepper;

 protected:
  void begin(const Instruction& instruction);
  [[nodiscard]] bool has(std::string_view modifier) const {
    return has_modifier(instruction_->mnemonic, modifier);
  }
  /// What a destination holds after an instruction that a predicate may have turned off.
  TermIds guarded(const TermIds& written, const TermIds& old);
  /// The words of the current floating-point instruction's result. `name` is for those that have
  /// no Kind, such as "ex2.approx".
  TermIds arithmetic(TermFormat format, TermIds inputs, const std::string& name);
  /// For an instruction with no model here.
  TermIds unmodelled(int words, const TermIds& inputs);
  void store(TermId address, const TermIds& words, int bytes);

  const Instruction* instruction_ = nullptr;
  std::string_view opcode_;
  Words operands_;
};

}  // namespace fpmatrix::code
