#include <cmath>

#include "driver/code/cuda/device_steps.hpp"

namespace fpmatrix::code {
namespace {

constexpr int uniform_registers = 256;
constexpr int all_registers = 512;

bool is_predicate(std::string_view operand) {
  take_prefix(operand, "!");
  return starts_with_any(operand, {"P", "UP"});
}

/// Returns the register number of an operand such as "R4.reuse" or "UR6", or -1 if it has none.
int sass_register(std::string_view operand) {
  const int first = take_prefix(operand, "U") ? uniform_registers : 0;
  if (!take_prefix(operand, "R") || operand.starts_with('Z')) return -1;
  return first + static_cast<int>(leading_number(operand) & 255);
}

std::optional<std::uint32_t> half_bits(std::string_view text) {
  const double value = std::strtod(std::string(text).c_str(), nullptr);
  if (has_text(text, "N") || has_text(text, "R") || std::abs(value) > 65504) return std::nullopt;
  const int exponent = value == 0 ? -14 : std::max(std::ilogb(value), -14);
  const auto scaled =
      static_cast<std::uint32_t>(std::lround(std::ldexp(std::abs(value), 10 - exponent)));
  return (std::signbit(value) ? 0x8000 : 0) + ((exponent + 14) << 10) + scaled;
}

class SassStepper : public DeviceStepper {
 public:
  SassStepper(SymbolicMachine& machine, Function function) : DeviceStepper(machine) {
    // The offset of a kernel's parameters in constant bank 0 depends on the architecture. The
    // offset of the global-memory descriptor identifies the architecture.
    for (const Instruction& instruction : function) {
      if (has_text(instruction.text, "c[0x0][0x358]")) parameters_ = 0x380;
      if (has_text(instruction.text, "c[0x0][0x208]") && instruction.mnemonic.starts_with("ULDC"))
        parameters_ = 0x210;
    }
  }

  void step(const Instruction& instruction) override {
    begin(instruction);
    if (instruction.flow == Flow::call) return call();
    if (instruction.flow != Flow::next) return;
    compares_ = instruction.operation == Operation::compare || has_text(opcode_, "SETP") ||
                has_text(opcode_, "PLOP");
    if (opcode_ == "FMNMX" && !operands_.empty()) extreme_ = operands_.back();
    std::erase_if(operands_, is_predicate);
    if (operands_.size() < 2) return;
    if (opcode_ != "UMOV") take_prefix(opcode_, "U");
    words_ = has("128") ? 4 : has("64") || has("WIDE") || opcode_ == "CS2R" ? 2 : 1;
    if (instruction.format_bits == 64 || has("S64") || has("U64")) words_ = wide_result() ? 2 : 1;
    if (transfer() || (instruction.format_bits == 0 ? integer() : floating())) return;
    TermIds inputs;
    for (std::size_t at = compares_ ? 0 : 1; at < operands_.size(); ++at)
      inputs.push_back(word(at));
    const TermIds result = unmodelled(has_text(opcode_, "MMA") ? 4 : words_, inputs);
    if (!compares_ || has("BF")) put(result);
  }

 private:
  [[nodiscard]] bool wide_result() const {
    if (opcode_ == "F2I") return has("S64") || has("U64");
    return instruction_->format_bits == 64 && opcode_ != "MUFU";
  }

  void call() {
    // Skip the slow path of a division. It preserves the caller's registers and recomputes the fast
    // path's result.
    if (instruction_->internal) return;
    if (instruction_->operation == Operation::math_call)
      machine_.compute({.kind = TermKind::call, .name = instruction_->callee});
    machine_.forget_registers(2, all_registers);
    const TermIds returned = machine_.fresh(4, "returned");
    for (int at = 0; at < 4; ++at) machine_.set_register(4 + at, {returned[at]});
  }

  TermIds fetch(std::string_view operand, int words) {
    TermIds content;
    const int id = sass_register(operand);
    for (int at = 0; at < words; ++at) {
      if (id >= 0) {
        content.push_back(machine_.get_register(id + at, 1)[0]);
      } else if (starts_with_any(operand, {"RZ", "URZ", "SRZ", "0x", "-0x"})) {
        content.push_back(terms_.integer(leading_number(operand) >> (at == 0 ? 0 : 32)));
      } else {
        content.push_back(banked(operand, at));
      }
    }
    return content;
  }

  /// Returns a word of a constant-bank operand such as "c[0x0][0x210]", or of a special register.
  TermId banked(std::string_view operand, int word) {
    if (std::string_view rest = operand; take_prefix(rest, "c[0x0][") && rest.starts_with("0x")) {
      const std::int64_t offset = leading_number(rest) + 4 * word;
      if (offset == 0x28 || offset == 0x37c)
        return terms_.make({.kind = TermKind::frame, .number = 1});
      if (offset >= parameters_)
        return terms_.make({.kind = TermKind::parameter, .number = offset - parameters_});
    }
    if (has_text(operand, "[R") && !has_text(operand, "[RZ")) return machine_.fresh(word + 1)[word];
    return terms_.make({.number = word, .name = std::string(operand)});
  }

  TermId word(std::size_t at) {
    if (at >= operands_.size()) return terms_.integer(0);
    std::string_view operand = operands_[at];
    if (take_prefix(operand, "~")) return terms_.sum(terms_.integer(-1), fetch(operand, 1)[0], -1);
    const bool negated = take_prefix(operand, "-");
    take_prefix(operand, "|");
    const TermId content = fetch(operand, 1)[0];
    return negated && instruction_->format_bits == 0 ? terms_.product(content, terms_.integer(-1))
                                                     : content;
  }

  void put(const TermIds& words) {
    const int id = sass_register(operands_[0]);
    if (id < 0) return;
    const TermIds written = guarded(words, fetch(operands_[0], static_cast<int>(words.size())));
    for (std::size_t at = 0; at < written.size(); ++at)
      machine_.set_register(id + static_cast<int>(at), {written[at]});
  }

  /// Returns the address of a memory operand such as "desc[UR4][R2.64+0x4]" or "[R2.X4+UR4]".
  TermId address_of(std::string_view operand) {
    operand.remove_prefix(operand.rfind('[') + 1);
    take_suffix(operand, "]");
    TermId address = opcode_.ends_with('S')
                         ? terms_.make({.kind = TermKind::symbol, .name = "shared"})
                         : terms_.integer(0);
    for (const std::string_view part : split(operand, '+')) {
      const std::size_t scale = part.find(".X");
      address = terms_.sum(address, fetch(part, 1)[0],
                           scale == part.npos ? 1 : leading_number(part.substr(scale + 2)));
    }
    return address;
  }

  bool transfer() {
    const int bytes = has("U8") || has("S8") ? 1 : has("U16") || has("S16") ? 2 : 4 * words_;
    if (is_one_of(opcode_, {"ST", "STG", "STL", "STS"})) {
      store(address_of(operands_[0]),
            bytes > 1 ? fetch(operands_[1], words_) : TermIds{Terms::junk}, bytes);
    } else if (is_one_of(opcode_, {"LD", "LDG", "LDL", "LDS"}) && bytes > 1) {
      put(machine_.load(address_of(operands_[1]), words_));
    } else if (is_one_of(opcode_, {"MOV", "UMOV", "LDC", "LDCU", "R2UR", "S2R", "S2UR", "CS2R"}) &&
               bytes > 2) {
      put(fetch(operands_[1], has("32") ? 1 : words_));
    } else {
      return false;
    }
    return true;
  }

  bool integer() {
    if (has("X") || has("HI") || operands_.size() < 3) return false;
    const auto shifted = [&](std::size_t count) {
      const auto bits = terms_.as_integer(word(count));
      return bits ? terms_.product(word(1), terms_.integer(std::int64_t{1} << (*bits & 31)))
                  : machine_.fresh(1)[0];
    };
    TermIds result;
    if (opcode_ == "IMAD") {
      result = {terms_.sum(word(3), terms_.product(word(1), word(2)))};
      if (has("MOV") && operands_[1] == "RZ") result = {word(3)};
    } else if (is_one_of(opcode_, {"IADD3", "IADD", "VIADD"})) {
      result = {terms_.sum(terms_.sum(word(1), word(2)), word(3))};
    } else if (opcode_ == "LEA" && operands_.size() == 4) {
      result = {terms_.sum(shifted(3), word(2))};
    } else if (opcode_ == "SHF" && has("L")) {
      result = {shifted(2)};
    } else if (opcode_ == "LOP3" && operands_.size() == 5 && operands_[3] == "RZ" &&
               is_one_of(operands_[4], {"0xc0", "0xfc", "0x3c"})) {
      result = {terms_.bitwise(operands_[4] == "0xc0"   ? "and"
                               : operands_[4] == "0xfc" ? "or"
                                                        : "xor",
                               word(1), word(2))};
    } else {
      return false;
    }
    result.resize(words_, Terms::junk);
    put(result);
    return true;
  }

  TermId value(TermFormat format, std::string_view operand) {
    if (take_prefix(operand, "-")) return terms_.negate(value(format, operand));
    if (take_prefix(operand, "|")) return terms_.absolute(value(format, operand));
    if (operand.starts_with('+') || (!operand.empty() && operand[0] <= '9')) {
      const std::string text(operand);
      if (has_text(text, "NAN")) return terms_.constant(format, std::nanl(""));
      return terms_.constant(format, format == TermFormat::binary64
                                         ? std::strtod(text.c_str(), nullptr)
                                         : std::strtof(text.c_str(), nullptr));
    }
    const TermIds words = fetch(operand, words_in(format));
    // Only the low half of a register is tracked.
    return terms_.read(format,
                       has_text(operand, ".H1") ? machine_.opaque(1, "high", words) : words);
  }

  /// Executes "HFMA2.MMA R7, -RZ, RZ, 0.5, 1", which loads a constant given as two halves. Returns
  /// false for any other instruction.
  bool load_halves() {
    if (opcode_ != "HFMA2" || operands_.size() != 5 || operands_[1] != "-RZ" || has("BF16_V2"))
      return false;
    const auto high = half_bits(operands_[3]);
    const auto low = half_bits(operands_[4]);
    put(high && low ? TermIds{terms_.integer(*high << 16 | *low)} : machine_.fresh(1));
    return true;
  }

  bool floating() {
    if (load_halves()) return true;
    const Operation operation = instruction_->operation;
    const TermFormat narrow =
        has("BF16_V2") || has("BF16") ? TermFormat::bfloat16 : TermFormat::half;
    const TermFormat to =
        instruction_->format_bits == 16 ? narrow : format_of_bits(instruction_->format_bits);
    TermFormat from = opcode_.starts_with('H') ? narrow : to;
    if (opcode_ == "F2FP") from = TermFormat::single;
    if (opcode_ == "F2F") {
      const std::string_view last = instruction_->mnemonic;
      from = has("F64") && to != TermFormat::binary64           ? TermFormat::binary64
             : has_text(last, "16") && to >= TermFormat::single ? narrow
                                                                : TermFormat::single;
    }
    if (compares_ || is_one_of(opcode_, {"FSEL", "F2I", "F2IP", "I2F", "I2FP", "FRND"}) ||
        opcode_.ends_with("MMA") || operation == Operation::exchange ||
        (opcode_ == "MUFU" && to != TermFormat::single) ||
        (operation == Operation::min_max && !extreme_.ends_with("PT"))) {
      return false;
    }
    TermIds inputs;
    for (std::size_t at = 1; at < operands_.size(); ++at) {
      // Of two immediate halves, the second is the low one.
      const auto immediate = [&](std::size_t index) {
        return index < operands_.size() && !has_text(operands_[index], "R") &&
               !has_text(operands_[index], "c[");
      };
      if (opcode_.starts_with('H') && immediate(at) && immediate(at + 1)) ++at;
      inputs.push_back(value(from, operands_[at]));
    }
    if (opcode_ == "F2FP" || (operation == Operation::convert && operands_[1].starts_with("-RZ")))
      inputs = {inputs.back()};
    if (operation == Operation::convert) inputs.resize(1);
    const Words parts = split(instruction_->mnemonic, '.');
    const std::string name = opcode_ == "MUFU" && parts.size() > 1
                                 ? lower_case(parts[1]) + ".approx"
                             : extreme_ == "PT" ? "min"
                                                : "max";
    if (operation == Operation::sign && !instruction_->flushes && !has("SAT")) {
      put(terms_.words_of(to, inputs[operands_[1].starts_with("-RZ") ? 1 : 0]));
    } else {
      put(operation == Operation::sign || operation == Operation::move
              ? unmodelled(words_, inputs)
              : arithmetic(to, inputs, name));
    }
    return true;
  }

  std::int64_t parameters_ = 0x160;
  std::string_view extreme_;  ///< The predicate of FMNMX: true for the minimum.
  bool compares_ = false;
  int words_ = 1;
};

}  // namespace

std::unique_ptr<Stepper> sass_stepper(SymbolicMachine& machine, Function function) {
  return std::make_unique<SassStepper>(machine, function);
}

}  // namespace fpmatrix::code
