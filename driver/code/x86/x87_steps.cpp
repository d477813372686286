#include "driver/code/x86/x86_steps.hpp"

namespace fpmatrix::code {

TermId X86Stepper::x87_value(int place) {
  return terms_.read(TermFormat::extended, machine_.get_register(x87 + place, 3));
}

void X86Stepper::x87_set(int place, TermId value) {
  machine_.set_register(x87 + place, terms_.words_of(TermFormat::extended, value));
}

void X86Stepper::x87_push(const TermIds& words) {
  for (int id = last - 1; id > x87; --id)
    machine_.set_register(id, machine_.get_register(id - 1, 3));
  machine_.set_register(x87, words);
}

void X86Stepper::x87_pop() {
  for (int id = x87; id < last; ++id) machine_.set_register(id, machine_.get_register(id + 1, 3));
}

TermId X86Stepper::x87_operand(const X87Form& form) {
  if (form.memory_bits == 0) return x87_value(form.other);
  if (form.integer)
    return machine_.compute({.kind = TermKind::foreign,
                             .format = TermFormat::extended,
                             .operands = machine_.fresh(1, "integer")});
  const TermFormat format = format_of_bits(form.memory_bits);
  return terms_.read(format, fetch(operands_[0], words_in(format)));
}

void X86Stepper::x87_store(const X87Form& form) {
  const TermIds top = machine_.get_register(x87, 3);
  if (form.memory_bits == 0) return machine_.set_register(x87 + form.other, top);
  if (form.integer) {
    machine_.compute({.kind = TermKind::call, .operands = {x87_value(0)}, .name = "integer"});
    return put(operands_[0], machine_.fresh(form.memory_bits == 64 ? 2 : 1));
  }
  const TermFormat format = format_of_bits(form.memory_bits);
  if (format == TermFormat::extended) return put(operands_[0], top);
  const TermId rounded = terms_.round(format, x87_value(0));
  if (rounded != x87_value(0) && terms_[rounded].kind == TermKind::round)
    machine_.compute(terms_[rounded]);
  put(operands_[0], terms_.words_of(format, rounded));
}

void X86Stepper::x87_unmodelled(const X87Form& form) {
  const bool consumes = is_one_of(form.stem, {"fpatan", "fyl2x", "fyl2xp1"});
  TermIds inputs{x87_value(0)};
  if (consumes || starts_with_any(form.stem, {"fcmov", "fprem", "fscale"}))
    inputs.push_back(x87_value(form.other));
  const TermIds words = machine_.opaque(6, form.stem, inputs);
  if (instruction_->operation != Operation::move) machine_.compute(terms_[words[0]]);
  if (consumes) x87_pop();
  machine_.set_register(x87, TermIds(words.begin(), words.begin() + 3));
  if (is_one_of(form.stem, {"fsincos", "fptan", "fxtract"}))
    x87_push(TermIds(words.begin() + 3, words.end()));
}

void X86Stepper::step_x87() {
  const X87Form form = x87_form(*instruction_);
  const std::string_view stem = form.stem;
  const Operation operation = instruction_->operation;
  if (stem == "fld") {
    x87_push(terms_.words_of(TermFormat::extended, x87_operand(form)));
  } else if (stem == "fldz" || stem == "fld1") {
    x87_push(terms_.words_of(TermFormat::extended,
                             terms_.constant(TermFormat::single, stem == "fld1" ? 1 : 0)));
  } else if (stem.starts_with("fld")) {
    x87_push(machine_.fresh(3, std::string(stem)));
  } else if (stem == "fst") {
    x87_store(form);
  } else if (stem == "fxch") {
    const TermIds top = machine_.get_register(x87, 3);
    machine_.set_register(x87, machine_.get_register(x87 + form.other, 3));
    machine_.set_register(x87 + form.other, top);
  } else if (operation == Operation::sign) {
    x87_set(0, stem == "fchs" ? terms_.negate(x87_value(0)) : terms_.absolute(x87_value(0)));
  } else if (operation == Operation::square_root) {
    x87_set(0, machine_.compute({TermKind::square_root, TermFormat::extended, {x87_value(0)}}));
  } else if (operation == Operation::compare) {
    Term comparison{.kind = TermKind::call, .operands = {x87_value(0)}, .name = "compare"};
    if (stem != "ftst" && stem != "fxam") comparison.operands.push_back(x87_operand(form));
    machine_.compute(comparison);
  } else if (operation >= Operation::add && operation <= Operation::divide) {
    // In AT&T syntax, st(0) is the left operand whichever register takes the result, unless the
    // mnemonic ends in "r".
    TermIds inputs{x87_value(0), x87_operand(form)};
    if (stem.ends_with('r')) std::swap(inputs[0], inputs[1]);
    x87_set(form.into_other ? form.other : 0,
            lane_result(stem.substr(1, 3), TermFormat::extended, inputs, 0));
  } else if (stem != "ffree") {
    x87_unmodelled(form);
  }
  for (int pop = 0; pop < form.pops; ++pop) x87_pop();
}

}  // namespace fpmatrix::code
