#include "driver/code/x86/x86_steps.hpp"

#include <cstring>

namespace fpmatrix::code {
namespace {

constexpr int max_traced_parameters = 24;

/// Returns whether the operand is an 8-bit or 16-bit register.
bool is_narrow_register(std::string_view operand) {
  if (!take_prefix(operand, "%") || has_text(operand, ":") || has_text(operand, "mm")) return false;
  if (operand.starts_with('r')) return operand.ends_with('b') || operand.ends_with('w');
  return !operand.starts_with('e');
}

}  // namespace

X86Stepper::X86Stepper(SymbolicMachine& machine, Function function)
    : Stepper(machine), i386_(function[0].i386), pointer_words_(i386_ ? 1 : 2) {
  for (const Instruction& instruction : function) {
    vector_words_ = std::max(vector_words_, widest_register(instruction.text) / 32);
  }
}

void X86Stepper::enter() {
  const TermId frame = terms_.make({TermKind::frame});
  machine_.set_register(sp, {frame});
  const std::vector<int> passed =
      i386_ ? std::vector<int>{} : std::vector<int>{di, si, dx, cx, r8, r9};
  for (int number = 0; number < max_traced_parameters; ++number) {
    const TermId parameter = terms_.make({.kind = TermKind::parameter, .number = number});
    const int slot = number - static_cast<int>(passed.size()) + 1;
    if (slot < 1) {
      machine_.set_register(passed[number], {parameter});
    } else {
      machine_.state[{Space::cells, frame, 4 * pointer_words_ * slot}] = parameter;
    }
  }
  for (int number = 0; number < 8 && !i386_; ++number) {
    machine_.set_register(vectors + number,
                          {terms_.make({.kind = TermKind::argument, .number = 2 * number}),
                           terms_.make({.kind = TermKind::argument, .number = 2 * number + 1})});
  }
}

int X86Stepper::width_of(std::string_view operand) {
  if (operand.size() < 2 || operand[0] != '%' || is_memory(operand)) return 0;
  if (const int bits = widest_register(operand); bits != 0) return bits / 32;
  const bool numbered = operand.size() > 2 && operand[2] <= '9';
  return operand[1] == 'r' && (!numbered || operand.back() <= '9') ? 2 : 1;
}

int X86Stepper::register_of(std::string_view operand) {
  if (widest_register(operand) != 0)
    return vectors + static_cast<int>(leading_number(operand.substr(4)) & 31);
  take_prefix(operand, "%");
  if (operand.size() > 1 && operand[0] == 'r' && operand[1] <= '9') {
    return static_cast<int>(leading_number(operand.substr(1)) & 15);
  }
  if (!take_prefix(operand, "r")) take_prefix(operand, "e");
  if (operand.size() < 2) return last;
  const bool byte = operand[1] == 'l' || operand[1] == 'h';
  const char name[] = {operand[0], byte ? 'x' : operand[1], ' ', '\0'};
  const std::size_t at = std::string_view("ax cx dx bx sp bp si di ").find(name);
  return at == std::string_view::npos ? last : static_cast<int>(at / 3);
}

TermId X86Stepper::address_of(std::string_view operand) {
  const MemoryOperand memory = memory_operand(operand);
  const bool stack = memory.base.ends_with("sp") ||
                     (memory.base.ends_with("bp") &&
                      terms_[terms_.pointer(word_in(bp)).base].kind == TermKind::frame);
  TermId address = terms_.integer(memory.displacement);
  std::string_view base = memory.base;
  if (std::string_view symbol = instruction_->data; !symbol.empty() && !stack) {
    const std::size_t sign = std::min(symbol.find_first_of("+-"), symbol.size());
    address = terms_.plus(
        terms_.make({.kind = TermKind::symbol, .name = std::string(symbol.substr(0, sign))}),
        leading_number(symbol.substr(sign)));
    // In 32-bit code the register may hold the address of the global offset table, which cancels
    // out.
    if (base == "%rip" || (!base.empty() && terms_[word_in(register_of(base))].name == "table"))
      base = {};
  }
  if (base == "%rip" || has_text(operand, "s:") || widest_register(operand) != 0)
    return Terms::junk;
  if (!base.empty()) address = terms_.sum(address, word_in(register_of(base)));
  if (memory.index.empty()) return address;
  return terms_.sum(address, word_in(register_of(memory.index)), memory.scale);
}

TermIds X86Stepper::fetch(std::string_view operand, int words) {
  TermIds content;
  if (take_prefix(operand, "$")) {
    if (!instruction_->data.empty()) return machine_.fresh(words);
    content = {terms_.integer(leading_number(operand)),
               terms_.integer(leading_number(operand) >> 32)};
  } else if (is_narrow_register(operand)) {
    return machine_.fresh(words);
  } else if (!is_memory(operand)) {
    return machine_.get_register(register_of(operand), words);
  } else if (instruction_->constant.empty()) {
    content = machine_.load(address_of(operand), words);
  } else {
    // Pad the bytes, because a 10-byte x87 constant may be at the end of its section.
    const std::string bytes = instruction_->constant + std::string(2, '\0');
    for (std::size_t at = 0; at + 4 <= bytes.size(); at += 4) {
      std::int32_t word = 0;
      std::memcpy(&word, &bytes[at], 4);
      content.push_back(terms_.integer(word));
    }
  }
  content.resize(words, Terms::junk);
  if (has_text(operand, "{1to")) {
    const std::int64_t copies = leading_number(operand.substr(operand.find("{1to") + 4));
    const std::int64_t period =
        std::max<std::int64_t>(words / std::max<std::int64_t>(copies, 1), 1);
    for (int word = 0; word < words; ++word) content[word] = content[word % period];
  }
  return content;
}

void X86Stepper::put(std::string_view operand, TermIds words) {
  if (has_text(operand, "{%k")) {
    TermIds inputs = fetch(operand, static_cast<int>(words.size()));
    append(inputs, words);
    words = machine_.opaque(static_cast<int>(words.size()), "masked", inputs);
  }
  if (is_memory(operand)) return machine_.store(address_of(operand), words);
  const int id = register_of(operand);
  if (id == last) return;
  if (is_narrow_register(operand)) words = {machine_.fresh(1)[0], Terms::junk};
  if (id < vectors) words.resize(pointer_words_, terms_.integer(0));
  if (id >= vectors && instruction_->mnemonic.starts_with('v'))
    words.resize(vector_words_, terms_.integer(0));
  machine_.set_register(id, words);
}

void X86Stepper::step(const Instruction& instruction) {
  instruction_ = &instruction;
  operands_ = operands_of(instruction);
  std::reverse(operands_.begin(), operands_.end());
  if (instruction.flow == Flow::call ||
      (instruction.flow == Flow::leave && !instruction.callee.empty())) {
    call();
  } else if (instruction.x87) {
    step_x87();
  } else if (instruction.operation != Operation::none || widest_register(instruction.text) != 0) {
    if (instruction.flow == Flow::next) step_vector();
  } else if (instruction.flow == Flow::next && !step_implicit(instruction.mnemonic)) {
    step_integer();
  }
}

/// Executes an instruction that writes implicit operands, or writes nothing that is tracked.
/// Returns false for any other instruction.
bool X86Stepper::step_implicit(std::string_view name) {
  const auto clobber = [&](std::initializer_list<int> ids) {
    for (const int id : ids) machine_.set_register(id, {machine_.fresh(id + 1)[id], Terms::junk});
  };
  if (name == "cltq") {
    machine_.set_register(ax, {word_in(ax), Terms::junk});
  } else if (name.starts_with("push") && !operands_.empty()) {
    push(fetch(operands_[0], pointer_words_));
  } else if (is_one_of(name, {"pop", "popq", "popl", "leave", "leaveq"})) {
    const TermId top = word_in(operands_.empty() ? bp : sp);
    machine_.set_register(sp, {terms_.plus(top, 4 * pointer_words_)});
    put(operands_.empty() ? "%rbp" : operands_[0], machine_.load(top, pointer_words_));
  } else if (is_one_of(name, {"cltd", "cqto", "cwtd"})) {
    clobber({dx});
  } else if (has_text(instruction_->text, "%es:(")) {
    machine_.forget_memory({word_in(di)});
    clobber({cx, si, di});
  } else if (starts_with_any(name, {"xchg", "xadd", "cmpxchg", "mulx"})) {
    for (const std::string_view operand : operands_) put(operand, {Terms::junk, Terms::junk});
    if (name.starts_with('c')) clobber({ax});
  } else if (operands_.size() < 2 && starts_with_any(name, {"mul", "imul", "div", "idiv", "cwtl",
                                                            "cbtw", "rdtsc", "cpuid", "syscall"})) {
    clobber({ax, dx});
    if (name == "cpuid") clobber({bx, cx});
  } else {
    return operands_.empty() || is_one_of(name, {"bt", "btl", "btq"}) ||
           starts_with_any(name, {"cmp", "test", "prefetch", "fldcw", "ldmxcsr", "kortest"});
  }
  return true;
}

/// Returns the low word of the result, which is all that an address needs.
std::optional<TermId> X86Stepper::integer_result(std::string_view name) {
  const auto word = [&](std::size_t at) { return fetch(operands_[at], 1)[0]; };
  if (name == "inc" || name == "dec") return terms_.plus(word(0), name == "inc" ? 1 : -1);
  if (name == "neg") return terms_.product(word(0), terms_.integer(-1));
  if (name == "not") return terms_.sum(terms_.integer(-1), word(0), -1);
  if (name == "shl") {
    const auto count = operands_.size() == 1 ? 1 : terms_.as_integer(word(1));
    if (count)
      return terms_.product(word(0), terms_.integer(std::int64_t{1} << std::min(*count & 63, 32)));
  }
  if (operands_.size() < 2) return std::nullopt;
  if (name == "lea") return address_of(operands_[1]);
  if (name == "movslq") return word(1);
  if (name == "add" || name == "sub") return terms_.sum(word(0), word(1), name == "add" ? 1 : -1);
  if (name == "imul") return terms_.product(word(operands_.size() - 2), word(operands_.size() - 1));
  return std::nullopt;
}

void X86Stepper::step_integer() {
  std::string_view name = instruction_->mnemonic;
  const std::string_view target = operands_[0];
  int words = std::max(width_of(target), width_of(operands_.back()));
  bool narrow = is_memory(target) && is_narrow_register(operands_.back());
  if (words == 0) {
    words = name.ends_with('q') ? 2 : 1;
    narrow = !take_suffix(name, "q") && !take_suffix(name, "l");
  }
  if (narrow) return machine_.store(address_of(target), {Terms::junk}, 1);
  if (instruction_->data.starts_with("_GLOBAL_OFFSET"))
    return put(target, machine_.fresh(1, "table"));
  if (name == "mov" || name == "movabs") return put(target, fetch(operands_.back(), words));
  if (name == "and" && register_of(target) == sp && !is_memory(target)) {
    return put(
        target,
        {terms_.make({.kind = TermKind::frame, .number = static_cast<int>(machine_.at) + 1})});
  }
  if (name == "xor" && target == operands_.back())
    return put(target, TermIds(words, terms_.integer(0)));
  TermIds result = fetch(target, words);
  const TermIds source = fetch(operands_.back(), words);
  if (is_one_of(name, {"and", "or", "xor"})) {
    for (int at = 0; at < words; ++at)
      result[at] = terms_.bitwise(std::string(name), result[at], source[at]);
  } else if (const auto low = integer_result(name)) {
    result = {*low};
    result.resize(words, Terms::junk);
  } else {
    append(result, source);
    result = machine_.opaque(words, name, result);
  }
  put(target, result);
}

void X86Stepper::push(const TermIds& words) {
  machine_.set_register(sp, {terms_.plus(word_in(sp), -4 * pointer_words_)});
  machine_.store(word_in(sp), words);
}

std::unique_ptr<Stepper> x86_stepper(SymbolicMachine& machine, Function function) {
  return std::make_unique<X86Stepper>(machine, function);
}

}  // namespace fpmatrix::code
