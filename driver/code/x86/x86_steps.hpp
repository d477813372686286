#pragma once

#include <optional>

#include "driver/code/machine.hpp"
#include "driver/code/syntax.hpp"
#include "driver/code/x86/x86.hpp"

namespace fpmatrix::code {

/// Returns the words of a shuffle's result, or nothing if it is not modelled. `sources` are in
/// Intel order, each at least as wide as the result. `control` is the immediate, or -1.
std::optional<TermIds> shuffle_words(const Terms& terms, std::string_view name, int words,
                                     const std::vector<TermIds>& sources, int control);

/// Executes x86 instructions symbolically. The methods for integers, calls, vectors and the x87 are
/// in separate source files.
class X86Stepper : public Stepper {
 public:
  X86Stepper(SymbolicMachine& machine, Function function);
  void enter() override;
  void step(const Instruction& instruction) override;

 private:
  enum Register : int {
    ax,
    cx,
    dx,
    bx,
    sp,
    bp,
    si,
    di,
    r8,
    r9,
    r12 = 12,
    vectors = 16,
    x87 = 48,
    last = 56
  };

  /// Returns an operand's width in words, or 0 if the width depends on the instruction.
  static int width_of(std::string_view operand);
  static int register_of(std::string_view operand);
  TermId word_in(int id) { return machine_.get_register(id, 1)[0]; }
  TermId address_of(std::string_view operand);
  TermIds fetch(std::string_view operand, int words);
  void put(std::string_view operand, TermIds words);

  void step_integer();
  std::optional<TermId> integer_result(std::string_view name);
  bool step_implicit(std::string_view name);
  void push(const TermIds& words);

  void call();
  void forget_scratch_registers();
  bool call_math();

  void step_vector();
  bool move_vector(std::string_view name, int words);
  bool compute_vector(const VectorForm& form, int words);
  bool convert_vector(std::string_view name, int words);
  TermId lane_result(std::string_view stem, TermFormat format, const TermIds& inputs, int lane);
  /// Returns the source operands in Intel order. A legacy SSE instruction also reads its
  /// destination.
  Words vector_sources(std::size_t count) const;
  /// Writes a scalar result to the destination, and copies the upper lanes from `kept`.
  void put_scalar(TermIds words, std::string_view kept);

  void step_x87();
  TermId x87_operand(const X87Form& form);
  void x87_store(const X87Form& form);
  void x87_unmodelled(const X87Form& form);
  TermId x87_value(int place);
  void x87_set(int place, TermId value);
  void x87_push(const TermIds& words);
  void x87_pop();

  const Instruction* instruction_ = nullptr;
  Words operands_;    ///< In Intel's order: the destination first.
  int control_ = -1;  ///< The immediate of a vector instruction.
  bool i386_;
  int pointer_words_;
  int vector_words_ = 4;  ///< The width of the widest register that the function uses.
};

}  // namespace fpmatrix::code
