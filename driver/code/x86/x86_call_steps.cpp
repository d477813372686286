#include <fmt/format.h>

#include "driver/code/reader.hpp"
#include "driver/code/x86/x86_steps.hpp"

namespace fpmatrix::code {
namespace {

/// Returns a maths routine's base name and format: "sin" and single for "sinf" or "__sinf_finite".
std::pair<std::string_view, TermFormat> routine_format(std::string_view name) {
  if (take_suffix(name, "_finite")) take_prefix(name, "__");
  const std::string_view stem = name.substr(0, name.size() - 1);
  if (name.ends_with('f') && is_math_routine(stem)) return {stem, TermFormat::single};
  if (name.ends_with('l') && is_math_routine(stem)) return {stem, TermFormat::extended};
  return {name, TermFormat::binary64};
}

/// Returns the number of arguments of a routine that takes and returns only numbers of one format.
/// Returns 0 for other routines.
int routine_arity(std::string_view stem) {
  if (is_one_of(stem, {"pow", "atan2", "hypot", "fmod", "remainder", "fmin", "fmax", "fdim",
                       "copysign", "nextafter"})) {
    return 2;
  }
  if (stem == "fma") return 3;
  const bool unary =
      starts_with_any(stem, {"acos", "asin", "atan", "cos", "sin", "tan", "exp", "log", "erf",
                             "cbrt", "sqrt", "floor", "ceil", "trunc", "round", "rint", "fabs"});
  const bool other_format = stem.ends_with('q') || has_text(stem, "f32") || has_text(stem, "f128");
  return unary && stem != "sincos" && !other_format ? 1 : 0;
}

}  // namespace

bool X86Stepper::call_math() {
  if (instruction_->operation != Operation::math_call) return false;
  std::string_view name = instruction_->callee;
  int lanes = 1;
  if (take_prefix(name, "_ZGV")) {
    lanes = static_cast<int>(leading_number(take_until(name, '_').substr(2)));
  }
  const auto [stem, format] = routine_format(name);
  const int words = words_in(format);
  if (routine_arity(stem) == 0 || lanes < 1 || lanes * words > 16) return false;
  const bool on_stack = lanes == 1 && (i386_ || format == TermFormat::extended);
  const int slot = format == TermFormat::extended && !i386_ ? 16 : 4 * words;
  const int skipped = instruction_->flow == Flow::call ? 0 : 4 * pointer_words_;
  TermIds result;
  for (int lane = 0; lane < lanes; ++lane) {
    Term operation{.kind = TermKind::call, .format = format, .name = instruction_->callee};
    if (stem == "sqrt" || stem == "fma")
      operation = {stem == "fma" ? TermKind::fused : TermKind::square_root, format};
    // 32-bit libm leaves a square root in st(0) for its caller to round.
    if (stem == "sqrt" && i386_ && format == TermFormat::single)
      operation.format = TermFormat::extended;
    for (int at = 0; at < routine_arity(stem); ++at) {
      const TermIds passed =
          on_stack ? machine_.load(terms_.plus(word_in(sp), skipped + at * slot), words)
                   : machine_.get_register(vectors + at, lanes * words);
      operation.operands.push_back(terms_.read(format, std::span(passed).subspan(lane * words)));
    }
    if (on_stack && operation.kind == TermKind::call) operation.format = TermFormat::extended;
    append(result,
           terms_.words_of(on_stack ? TermFormat::extended : format, machine_.compute(operation)));
  }
  forget_scratch_registers();
  machine_.set_register(on_stack ? x87 : vectors, result);
  return true;
}

void X86Stepper::forget_scratch_registers() {
  machine_.forget_registers(ax, bx);
  if (!i386_) machine_.forget_registers(si, r12);
  machine_.forget_registers(vectors, last);
}

void X86Stepper::call() {
  std::string_view callee = instruction_->callee;
  if (instruction_->jump == 1) return push({Terms::junk});
  if (take_prefix(callee, "__x86.get_pc_thunk."))
    return machine_.set_register(register_of(callee), {Terms::junk});
  if (call_math()) return;
  const std::vector<SourceLine>& lines = instruction_->lines;
  const std::string label = fmt::format("{}:{}", callee, lines.empty() ? 0 : lines.back().line);
  if (instruction_->operation == Operation::math_call) {
    machine_.compute({.kind = TermKind::call,
                      .operands = machine_.get_register(vectors, 1),
                      .name = std::string(callee)});
  }
  TermIds passed;
  for (const int id : {ax, cx, dx, si, di, r8, r9}) passed.push_back(word_in(id));
  // A 32-bit function that returns a structure pops the structure's address, and the call does not
  // show whether it does. So the stack pointer is unknown after a call that may pass one.
  const TermId first = terms_.pointer(machine_.load(word_in(sp), 1)[0]).base;
  machine_.forget_memory(passed);
  if (i386_ && terms_[first].kind == TermKind::frame) {
    machine_.set_register(
        sp, {terms_.make({.kind = TermKind::frame, .number = static_cast<int>(machine_.at) + 1})});
  }
  forget_scratch_registers();
  const TermIds returned = machine_.fresh(16, label);
  auto next = returned.begin();
  for (const auto& [id, words] : {std::pair<int, int>{ax, 2},
                                  {dx, 2},
                                  {vectors, 2},
                                  {vectors + 1, 2},
                                  {x87, 3},
                                  {x87 + 1, 3}}) {
    machine_.set_register(id, TermIds(next, next + words));
    next += words;
  }
}

}  // namespace fpmatrix::code
