#include "driver/code/cuda/device.hpp"
#include "driver/code/cuda/device_steps.hpp"

namespace fpmatrix::code {
namespace {

TermFormat ptx_format(std::string_view type) {
  if (type.ends_with("x2") || ptx_format_bits(type) == 0 || type == "tf32") return TermFormat::none;
  return type == "bf16" ? TermFormat::bfloat16 : format_of_bits(ptx_format_bits(type));
}

class PtxStepper : public DeviceStepper {
 public:
  using DeviceStepper::DeviceStepper;

  void step(const Instruction& instruction) override {
    begin(instruction);
    if (instruction.operation == Operation::math_call) {
      machine_.compute({.kind = TermKind::call, .name = instruction.callee});
    }
    if (instruction.flow != Flow::next || operands_.size() < 2) return;
    const Words parts = split(instruction.mnemonic, '.');
    if (parts.back().empty() || (opcode_ == "cvt" && parts.size() < 2)) return;
    type_ = parts.back();
    result_type_ = opcode_ == "cvt" ? parts[parts.size() - 2] : type_;
    words_ = type_.ends_with("64") ? 2 : 1;
    if (is_one_of(opcode_, {"ld", "ldu", "st"})) return transfer();
    if (operands_[0].starts_with('[')) return;
    if (opcode_ == "mov" || opcode_ == "cvta") return move();
    if (instruction.operation == Operation::none ? integer() : floating()) return;
    TermIds inputs;
    for (std::size_t at = 1; at < operands_.size(); ++at)
      inputs.push_back(fetch(operands_[at])[words_ - 1]);
    const Words targets = members_of(operands_[0]);
    const TermIds result = unmodelled(2 * static_cast<int>(targets.size()), inputs);
    for (std::size_t at = 0; at < targets.size(); ++at)
      put(targets[at], {result[2 * at], result[2 * at + 1]});
  }

 private:
  int register_of(std::string_view name) {
    return registers_.try_emplace(name, registers_.size()).first->second;
  }

  /// Returns the operand's value, always as two words.
  TermIds fetch(std::string_view operand) {
    if (operand.empty()) return {Terms::junk, Terms::junk};
    if (operand[0] == '-' || (operand[0] >= '0' && operand[0] <= '9')) {
      const bool bits = take_prefix(operand, "0f") || take_prefix(operand, "0d");
      if (has_text(operand, ".")) return {Terms::junk, Terms::junk};
      const std::int64_t value = leading_number(operand, bits ? 16 : 10);
      return {terms_.integer(value), terms_.integer(value >> 32)};
    }
    if (registers_.contains(operand)) return machine_.get_register(register_of(operand), 2);
    Term name{.kind = operand[0] == '%' ? TermKind::unknown : TermKind::symbol,
              .name = std::string(operand)};
    if (operand.starts_with("__local_depot")) name = {TermKind::frame, TermFormat::none, {}, 1};
    return {terms_.make(name), Terms::junk};
  }

  void put(std::string_view operand, TermIds words) {
    const int id = register_of(operand);
    words = guarded(words, machine_.get_register(id, static_cast<int>(words.size())));
    words.resize(2, Terms::junk);
    machine_.set_register(id, words);
  }

  void transfer() {
    const bool stores = opcode_ == "st";
    std::string_view place = operands_[stores ? 0 : 1];
    take_prefix(place, "[");
    const std::string_view base = place.substr(0, place.find_first_of("+]"));
    TermId address = terms_.plus(fetch(base)[0], leading_number(place.substr(base.size())));
    const int bytes = static_cast<int>(leading_number(type_.substr(1)) & 255) / 8;
    const std::size_t numbered = base.rfind("_param_");
    for (const std::string_view member : members_of(operands_[stores ? 1 : 0])) {
      if (has("param") && stores) return;
      if (has("param")) {
        const bool whole = numbered != base.npos && !has_text(place, "+") && member == operands_[0];
        put(member,
            whole ? TermIds{terms_.make({.kind = TermKind::parameter,
                                         .number = leading_number(base.substr(numbered + 7))})}
                  : machine_.fresh(2, "returned"));
      } else if (stores) {
        TermIds words = bytes > 1 ? fetch(member) : TermIds{Terms::junk};
        words.resize(words_);
        store(address, words, bytes);
      } else {
        put(member, bytes > 1 && bytes <= 8 ? machine_.load(address, words_) : machine_.fresh(1));
      }
      address = terms_.plus(address, bytes);
    }
  }

  void move() {
    const Words targets = members_of(operands_[0]);
    const Words sources = members_of(operands_[1]);
    const TermIds words = fetch(sources[0]);
    if (targets.size() == 1 && sources.size() == 1) {
      put(targets[0], TermIds(words.begin(), words.begin() + words_));
    } else if (words_ == 2 && sources.size() == 2) {
      put(targets[0], {words[0], fetch(sources[1])[0]});
    } else {
      const TermIds parts =
          words_ == 2 && targets.size() == 2 ? words : machine_.opaque(4, "pack", {words[0]});
      for (std::size_t at = 0; at < targets.size(); ++at)
        put(targets[at], {parts[at % parts.size()]});
    }
  }

  bool integer() {
    const auto word = [&](std::size_t at) {
      return at < operands_.size() ? fetch(operands_[at])[0] : terms_.integer(0);
    };
    if (is_one_of(opcode_, {"and", "or", "xor"}) && operands_.size() == 3 && type_ != "b16") {
      TermIds result = fetch(operands_[1]);
      result.resize(words_);
      for (int at = 0; at < words_; ++at)
        result[at] = terms_.bitwise(std::string(opcode_), result[at], fetch(operands_[2])[at]);
      put(operands_[0], result);
    } else if (opcode_ == "add" || opcode_ == "sub") {
      put(operands_[0], {terms_.sum(word(1), word(2), opcode_ == "add" ? 1 : -1)});
    } else if ((opcode_ == "mul" || opcode_ == "mad") && !has("hi")) {
      put(operands_[0], {terms_.sum(word(3), terms_.product(word(1), word(2)))});
    } else if (const auto count = terms_.as_integer(word(2)); opcode_ == "shl" && count) {
      put(operands_[0],
          {terms_.product(word(1), terms_.integer(std::int64_t{1} << std::min(*count & 63, 32)))});
    } else if (opcode_ == "cvt" && !type_.ends_with('8') && !result_type_.ends_with('8') &&
               !has("s16") && !has("u16")) {
      put(operands_[0], {word(1)});
    } else {
      return false;
    }
    return true;
  }

  bool floating() {
    const TermFormat from = ptx_format(type_);
    const TermFormat to = ptx_format(result_type_);
    const bool to_whole = has("rni") || has("rzi") || has("rmi") || has("rpi");
    if (from == TermFormat::none || to == TermFormat::none || to_whole ||
        is_one_of(opcode_, {"selp", "slct", "atom", "copysign", "mma", "wgmma", "set"})) {
      return false;
    }
    TermIds inputs;
    for (std::size_t at = 1; at < operands_.size(); ++at)
      inputs.push_back(terms_.read(from, fetch(operands_[at])));
    if (instruction_->operation == Operation::sign) {
      const TermId value = opcode_ == "neg" ? terms_.negate(inputs[0]) : terms_.absolute(inputs[0]);
      Term flushed{.kind = TermKind::round, .format = to, .operands = {value}, .flushes = true};
      put(operands_[0], terms_.words_of(to, instruction_->flushes ? terms_.make(flushed) : value));
      return true;
    }
    if (opcode_ == "sub") inputs.back() = terms_.negate(inputs.back());
    const std::string name = std::string(opcode_) + (has("full")     ? ".full"
                                                     : has("approx") ? ".approx"
                                                                     : "");
    put(members_of(operands_[0])[0], arithmetic(to, inputs, name));
    return true;
  }

  std::map<std::string_view, int> registers_;
  std::string_view type_;
  std::string_view result_type_;
  int words_ = 1;
};

}  // namespace

std::unique_ptr<Stepper> ptx_stepper(SymbolicMachine& machine) {
  return std::make_unique<PtxStepper>(machine);
}

}  // namespace fpmatrix::code
