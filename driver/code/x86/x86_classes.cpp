#include <utility>

#include "driver/code/syntax.hpp"
#include "driver/code/x86/x86.hpp"

namespace fpmatrix::code {
namespace {

int suffix_bits(std::string_view suffix) {
  if (suffix.size() != 2 || (suffix[0] != 's' && suffix[0] != 'p')) return 0;
  return suffix[1] == 's' ? 32 : suffix[1] == 'd' ? 64 : suffix[1] == 'h' ? 16 : 0;
}

Operation vector_operation(std::string_view stem) {
  if (starts_with_any(stem, {"mov", "shuf", "unpck", "blend", "broadcast", "insert", "extract",
                             "perm", "gather", "scatter", "maskmov", "compress", "expand"})) {
    return Operation::move;
  }
  if (is_one_of(stem, {"add", "sub", "addsub", "hadd", "hsub"})) return Operation::add;
  if (is_one_of(stem, {"mul", "dp"})) return Operation::multiply;
  if (starts_with_any(stem, {"fmadd", "fmsub", "fnmadd", "fnmsub"})) return Operation::fused;
  if (stem == "div" || stem.starts_with("rcp")) return Operation::divide;
  if (stem == "sqrt" || stem.starts_with("rsqrt")) return Operation::square_root;
  if (starts_with_any(stem, {"cmp", "comi", "ucomi", "fpclass"})) return Operation::compare;
  if (is_one_of(stem, {"min", "max", "range"})) return Operation::min_max;
  if (is_one_of(stem, {"and", "andn", "or", "xor"})) return Operation::sign;
  if (is_one_of(stem, {"round", "rndscale"})) return Operation::convert;
  if (is_one_of(stem, {"getexp", "getmant", "scalef", "exp2"})) return Operation::elementary;
  return Operation::none;
}

void classify_x86_conversion(Instruction& instruction, std::string_view name, int width) {
  const std::size_t two = name.find('2');
  if (two == std::string_view::npos || two < 2) return;
  const std::string_view from = name.substr(two - 2, 2);
  const std::string_view to = name.substr(two + 1, 2);
  instruction.operation = Operation::convert;
  instruction.format_bits = suffix_bits(to) != 0 ? suffix_bits(to) : suffix_bits(from);
  if (from.starts_with('p') || to.starts_with('p')) {
    if (name.ends_with('y')) width = 256;
    instruction.lanes = width / std::max({suffix_bits(from), suffix_bits(to), 32});
  }
}

bool clears_register(const Instruction& instruction) {
  const Words operands = operands_of(instruction);
  return operands.size() >= 2 && operands[0] == operands[1];
}

void classify_vector(Instruction& instruction, int width) {
  std::string_view name = instruction.mnemonic;
  take_prefix(name, "v");
  if (name.starts_with("cvt")) return classify_x86_conversion(instruction, name, width);
  const VectorForm form = vector_form(instruction.mnemonic);
  if (is_one_of(form.stem, {"xor", "pxor", "pxord", "pxorq"}) && clears_register(instruction)) {
    instruction.operation = Operation::move;
    return;
  }
  instruction.operation = vector_operation(form.stem);
  if (instruction.operation == Operation::none || form.format_bits == 0) return;
  instruction.format_bits = form.format_bits;
  instruction.lanes = form.packed ? width / form.format_bits : 1;
  instruction.approximate = starts_with_any(form.stem, {"rcp", "rsqrt"});
}

Operation x87_operation(const X87Form& form) {
  const std::string_view stem = form.stem;
  if (stem == "fld" || stem == "fst") return form.integer ? Operation::convert : Operation::move;
  if (is_one_of(stem, {"fadd", "fsub", "fsubr"})) return Operation::add;
  if (stem == "fmul") return Operation::multiply;
  if (stem == "fdiv" || stem == "fdivr") return Operation::divide;
  if (stem == "fsqrt") return Operation::square_root;
  if (is_one_of(stem, {"fcom", "fucom", "fcomi", "fucomi", "ftst", "fxam"})) {
    return Operation::compare;
  }
  if (stem == "fabs" || stem == "fchs") return Operation::sign;
  if (stem == "frndint") return Operation::convert;
  if (starts_with_any(stem, {"fsin", "fcos", "fptan", "fpatan", "f2xm1", "fyl2x", "fprem", "fscale",
                             "fxtract"})) {
    return Operation::elementary;
  }
  if (starts_with_any(stem, {"fldcw", "fldenv"})) return Operation::none;
  return starts_with_any(stem, {"fld", "fxch", "fcmov", "ffree"}) ? Operation::move
                                                                  : Operation::none;
}

Flow x86_flow(std::string_view mnemonic) {
  if (mnemonic.starts_with('j')) return mnemonic.starts_with("jmp") ? Flow::jump : Flow::branch;
  if (mnemonic.starts_with("call")) return Flow::call;
  return starts_with_any(mnemonic, {"ret", "ud2", "hlt"}) ? Flow::leave : Flow::next;
}

/// Splits "fisubrl" or "fcompp" at the longest stem that takes suffixes.
std::string_view take_x87_stem(std::string_view& name, X87Form& form) {
  const bool integer = name.starts_with("fi");
  for (const std::string_view stem : {"fadd", "fsubr", "fsub", "fmul", "fdivr", "fdiv", "fucomi",
                                      "fucom", "fcomi", "fcom", "fld", "fst", "ffree"}) {
    std::string_view rest = name.substr(integer ? 2 : 1);
    if (!take_prefix(rest, stem.substr(1)) || rest.find_first_not_of("pslt") != rest.npos) continue;
    name = rest;
    form.integer = integer;
    return stem;
  }
  return std::exchange(name, {});
}

}  // namespace

int widest_register(std::string_view text) {
  int widest = 0;
  for (std::size_t at = text.find('%'); at != text.npos; at = text.find('%', at + 1)) {
    if (at + 3 >= text.size() || text[at + 2] != 'm' || text[at + 3] != 'm') continue;
    widest = std::max(widest, text[at + 1] == 'z' ? 512 : text[at + 1] == 'y' ? 256 : 128);
  }
  return widest;
}

VectorForm vector_form(std::string_view mnemonic) {
  take_prefix(mnemonic, "v");
  if (mnemonic.size() < 3) return {mnemonic};
  const std::string_view suffix = mnemonic.substr(mnemonic.size() - 2);
  const bool integer = mnemonic.starts_with('p') && !mnemonic.starts_with("perm");
  if (integer || suffix_bits(suffix) == 0) return {mnemonic};
  return {mnemonic.substr(0, mnemonic.size() - 2), suffix_bits(suffix), suffix[0] == 'p'};
}

X87Form x87_form(const Instruction& instruction) {
  X87Form form;
  std::string_view suffix = instruction.mnemonic;
  form.stem = take_x87_stem(suffix, form);
  if (form.integer && suffix.starts_with("tp")) suffix.remove_prefix(1);  // fisttp
  while (form.pops < 2 && take_prefix(suffix, "p")) ++form.pops;
  const Words operands = operands_of(instruction);
  for (std::size_t at = 0; at < operands.size(); ++at) {
    if (operands[at].starts_with("%st(")) {
      form.other = static_cast<int>(leading_number(operands[at].substr(4)) & 7);
      form.into_other = at == 1;
    } else if (is_memory(operands[at])) {
      const int bits = suffix == "t" ? 80 : suffix == "l" ? 64 : suffix == "ll" ? 128 : 32;
      form.memory_bits = form.integer ? bits / 2 : bits;
    }
  }
  return form;
}

bool is_memory(std::string_view operand) {
  if (operand.empty() || operand[0] == '$' || operand[0] == '{') return false;
  return operand[0] != '%' || has_text(operand, ":");
}

MemoryOperand memory_operand(std::string_view operand) {
  if (has_text(operand, ":")) take_until(operand, ':');
  MemoryOperand memory{leading_number(take_until(operand, '('))};
  std::string_view inside = take_until(operand, ')');
  memory.base = take_until(inside, ',');
  memory.index = take_until(inside, ',');
  if (!inside.empty()) memory.scale = static_cast<int>(leading_number(inside));
  // 32-bit code prints a negative absolute displacement unsigned.
  memory.displacement = static_cast<std::int32_t>(memory.displacement);
  return memory;
}

void classify_x86(Instruction& instruction) {
  instruction.flow = x86_flow(instruction.mnemonic);
  if (instruction.flow != Flow::next) return;
  if (instruction.mnemonic.starts_with('f')) {
    const X87Form form = x87_form(instruction);
    instruction.operation = x87_operation(form);
    instruction.x87 = instruction.operation != Operation::none;
    const bool names_format = instruction.operation == Operation::move && form.memory_bits != 0;
    if (instruction.x87) instruction.format_bits = names_format ? form.memory_bits : 80;
  } else if (const int width = widest_register(instruction.text); width != 0) {
    classify_vector(instruction, width);
  } else if (starts_with_any(instruction.mnemonic, {"cvt", "vcvt"})) {
    classify_vector(instruction, 128);
  }
}

}  // namespace fpmatrix::code
