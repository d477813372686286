#include "driver/code/control_flow.hpp"
#include "driver/code/syntax.hpp"
#include "driver/code/x86/x86.hpp"

namespace fpmatrix::code {
namespace {

/// The precision that an x87 register may hold. Each value includes the bits of those before it, so
/// paths merge with a bitwise or.
enum Width : std::uint64_t { as_float = 0, as_double = 1, as_extended = 3, unrounded = 7 };

/// The Width of each x87 register, in four bits each, with st(0) lowest.
struct WidthStack {
  std::uint64_t bits = 0;
  [[nodiscard]] Width get(int place) const { return Width(bits >> (4 * place) & 7); }
  void set(int place, Width width) { bits = (bits & ~(7ULL << 4 * place)) | width << 4 * place; }
  void push(Width width) { bits = (bits << 4 | width) & 0xffffffff; }
  void pop(int count) { bits >>= 4 * count; }
};

Width width_of(int bits) {
  return bits <= 32 ? as_float : bits == 64 ? as_double : as_extended;
}

/// Returns whether a call returns an unrounded result, as 32-bit libm does in st(0). That library
/// does round sqrt, and the other functions listed here are exact.
bool returns_all_bits(const Instruction& call) {
  return call.i386 && call.operation == Operation::math_call && call.callee != "sqrt" &&
         !starts_with_any(call.callee, {"fabs", "floor", "ceil", "trunc", "round", "fmod", "fmin",
                                        "fmax", "copysign"});
}

class RoundingTracer {
 public:
  RoundingTracer(Instructions& code, const std::set<std::string>& unrounded_returns)
      : code_(code), unrounded_returns_(unrounded_returns) {}

  /// Marks the instructions, and returns whether the function may return an unrounded result.
  bool trace() {
    for (std::size_t known = -1; known != saved_whole_.size();) {
      known = saved_whole_.size();
      flow_forward(
          code_, WidthStack{}, [&](WidthStack& stack, std::size_t at) { step(stack, code_[at]); },
          [](WidthStack& into, WidthStack from) {
            const bool grows = (from.bits & ~into.bits) != 0;
            into.bits |= from.bits;
            return grows;
          });
    }
    return returns_unrounded_;
  }

 private:
  void step(WidthStack& stack, Instruction& instruction) {
    if (instruction.flow == Flow::call || !instruction.callee.empty()) {
      // The ABI empties the x87 stack for a call, so afterwards it holds at most the return value.
      const bool keeps = instruction.callee.starts_with("__x86.get_pc") || instruction.jump == 1 ||
                         instruction.flow == Flow::branch;
      const bool whole =
          unrounded_returns_.contains(instruction.callee) || returns_all_bits(instruction);
      if (!keeps) stack = {whole ? unrounded : as_double};
    }
    if (instruction.flow == Flow::leave) returns_unrounded_ |= stack.get(0) == unrounded;
    if (!instruction.x87) return;
    const X87Form form = x87_form(instruction);
    if (form.stem == "fst") {
      store(stack, instruction, form);
    } else if (form.stem.starts_with("fld")) {
      stack.push(loaded(stack, instruction, form));
    } else if (form.stem == "fxch") {
      const Width top = stack.get(0);
      stack.set(0, stack.get(form.other));
      stack.set(form.other, top);
    } else if (form.stem.starts_with("fcmov")) {
      stack.set(0, std::max(stack.get(0), stack.get(form.other)));
    } else if (instruction.operation != Operation::sign && form.stem != "ffree") {
      compute(stack, instruction, form);
    }
    stack.pop(form.pops);
  }

  Width loaded(WidthStack stack, const Instruction& instruction, const X87Form& form) const {
    if (form.stem == "fldz" || form.stem == "fld1") return as_float;
    if (form.stem != "fld") return as_extended;
    if (form.memory_bits == 0) return stack.get(form.other);
    if (form.integer) return width_of(2 * form.memory_bits);
    const bool whole = form.memory_bits == 80 && saved_whole_.contains(operands_of(instruction)[0]);
    return whole ? unrounded : width_of(form.memory_bits);
  }

  void store(WidthStack& stack, Instruction& instruction, const X87Form& form) {
    const Width top = stack.get(0);
    if (form.memory_bits == 0) {
      stack.set(form.other, top);
    } else if (form.integer) {
      instruction.uses_unrounded |= top == unrounded;
    } else if (form.memory_bits == 80) {
      if (top == unrounded) saved_whole_.insert(operands_of(instruction)[0]);
    } else {
      instruction.spill |= top > width_of(form.memory_bits);
    }
  }

  static void compute(WidthStack& stack, Instruction& instruction, const X87Form& form) {
    const bool unary = is_one_of(form.stem, {"fsqrt", "ftst", "fxam", "frndint", "fsin", "fcos",
                                             "fsincos", "fptan", "f2xm1", "fxtract"});
    const bool reads_other = !unary && form.memory_bits == 0;
    instruction.uses_unrounded |=
        stack.get(0) == unrounded || (reads_other && stack.get(form.other) == unrounded);
    if (instruction.operation == Operation::compare) return;
    if (is_one_of(form.stem, {"fpatan", "fyl2x", "fyl2xp1"})) stack.pop(1);
    stack.set(form.into_other ? form.other : 0, form.stem == "frndint" ? as_double : unrounded);
    if (is_one_of(form.stem, {"fsincos", "fptan", "fxtract"})) stack.push(unrounded);
  }

  Instructions& code_;
  const std::set<std::string>& unrounded_returns_;
  /// Memory operands that hold all 80 bits of an unrounded result.
  std::set<std::string_view> saved_whole_;
  bool returns_unrounded_ = false;
};

}  // namespace

void trace_x87_roundings(Listing& listing) {
  std::set<std::string> unrounded_returns;
  const auto concerned = [&](const Instruction& instruction) {
    return instruction.x87 || unrounded_returns.contains(instruction.callee);
  };
  for (std::size_t known = -1; known != unrounded_returns.size();) {
    known = unrounded_returns.size();
    for (auto& [symbol, code] : listing.functions) {
      if (std::none_of(code.begin(), code.end(), concerned)) continue;
      if (RoundingTracer(code, unrounded_returns).trace()) unrounded_returns.insert(symbol);
    }
  }
}

}  // namespace fpmatrix::code
