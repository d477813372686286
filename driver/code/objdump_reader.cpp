#include "driver/code/objdump_reader.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "driver/code/aarch64/aarch64.hpp"
#include "driver/code/reader.hpp"
#include "driver/code/syntax.hpp"
#include "driver/code/x86/x86.hpp"

namespace fpmatrix::code {
namespace {

/// A section and an offset. In a linked program addresses are unique, so the section is empty.
struct Address {
  std::string_view section;
  std::int64_t offset = 0;
  auto operator<=>(const Address&) const = default;
};

struct ListedFunction {
  std::string symbol;
  Instructions code;
  std::vector<std::int64_t> offsets;
};

/// An instruction's reference to an address, which may come later in the listing.
struct SymbolReference {
  Address function;
  std::size_t instruction;
  Address target;
};

bool is_prefix(std::string_view word) {
  return is_one_of(word, {"rep", "repz", "repnz", "lock", "notrack", "bnd", "data16", "cs", "ds",
                          "addr32", "rex.W", "{evex}", "{vex}"});
}

bool is_padding(const Instruction& instruction) {
  return starts_with_any(instruction.mnemonic, {"nop", "endbr"}) ||
         instruction.text == "xchg %ax,%ax" || has_text(instruction.text, "%eiz");
}

/// Parses a source location such as "/a/b.c:12 (discriminator 3)".
std::optional<SourceLine> objdump_source_line(std::string_view text) {
  if (text.ends_with(')')) text = text.substr(0, text.rfind(" ("));
  const std::size_t colon = text.rfind(':');
  if (colon == text.npos || colon + 1 == text.size()) return std::nullopt;
  return SourceLine{std::string(text.substr(0, colon)),
                    static_cast<int>(leading_number(text.substr(colon + 1)))};
}

/// Names the maths routines that are called through a register, as icx calls those of SVML.
void name_indirect_calls(Instructions& code) {
  std::map<std::string, std::string> routines;  // By register.
  for (Instruction& instruction : code) {
    const Words operands = operands_of(instruction);
    if (operands.empty()) continue;
    std::string_view last = operands.back();
    if (instruction.flow == Flow::call && take_prefix(last, "*")) {
      if (const auto known = routines.find(std::string(last)); known != routines.end())
        instruction.callee = known->second;
    } else if (is_math_routine(instruction.data)) {
      routines[std::string(last)] = instruction.data;
    } else if (instruction.mnemonic == "mov" && routines.contains(std::string(operands[0]))) {
      routines[std::string(last)] = routines[std::string(operands[0])];
    } else if (!routines.empty() && instruction.mnemonic != "push") {
      routines.erase(std::string(last));
    }
  }
}

class ObjdumpReader {
 public:
  Listing read(std::string_view text) {
    while (!text.empty()) {
      std::string_view line = take_until(text, '\n');
      if (line == "SYMBOL TABLE:") {
        reader_ = &ObjdumpReader::read_symbol;
      } else if (take_prefix(line, "Contents of section ")) {
        begin_section(line, line.starts_with(".rodata") ? &ObjdumpReader::read_data : nullptr);
      } else if (take_prefix(line, "Disassembly of section ")) {
        begin_section(line, line.starts_with(".plt") ? nullptr : &ObjdumpReader::read_code);
      } else if (reader_ == nullptr && section_.empty()) {
        linked_ |= has_text(line, "D_PAGED");
        i386_ |= line.ends_with("elf32-i386");
        if (line.ends_with("elf64-littleaarch64")) view_ = View::aarch64;
      } else if (reader_ != nullptr && !line.empty()) {
        (this->*reader_)(line);
      }
    }
    return finish();
  }

 private:
  using LineReader = void (ObjdumpReader::*)(std::string_view);

  [[nodiscard]] Address address(std::string_view section, std::int64_t offset) const {
    return {linked_ ? std::string_view() : section, offset};
  }

  void begin_section(std::string_view name, LineReader reader) {
    take_suffix(name, ":");
    section_ = name;
    reader_ = reader;
    bytes_ = nullptr;
    function_ = functions_.end();
  }

  /// Parses a symbol: "0000000000000004 l     O .rodata.cst4\t0000000000000000 .LC2".
  void read_symbol(std::string_view line) {
    const std::string_view head = take_until(line, '\t');
    const std::string_view section = head.substr(head.rfind(' ') + 1);
    const std::string_view name = line.substr(line.rfind(' ') + 1);
    if (section.starts_with('*')) return;
    symbols_[name] = address(section, leading_number(head, 16));
    if (has_text(head, " F ")) function_symbols_.push_back(name);
  }

  /// Parses section contents: " 0010 f30f5905 00000000 c30f1f80 00000000  ..Y.............".
  void read_data(std::string_view line) {
    const std::int64_t offset = leading_number(take_word(line), 16);
    if (bytes_ == nullptr) bytes_ = &read_only_[address(section_, offset)];
    for (std::string_view words = line.substr(0, line.find("  ")); !words.empty();) {
      const std::string_view word = take_word(words);
      for (std::size_t at = 0; at < word.size(); at += 2) {
        *bytes_ += static_cast<char>(leading_number(word.substr(at, 2), 16));
      }
    }
  }

  void read_code(std::string_view line) {
    const std::size_t tab = line.find(":\t");
    if (tab != line.npos && line.find_first_not_of(" 0123456789abcdef") == tab) {
      read_instruction(leading_number(trim(line.substr(0, tab)), 16), line.substr(tab + 2));
      // objdump prints the innermost line when it changes, but its callers before each instruction.
      lines_.resize(std::min<std::size_t>(lines_.size(), 1));
    } else if (take_suffix(line, ">:")) {
      const Address start = address(section_, leading_number(take_until(line, '<'), 16));
      if (line.starts_with(".L") && function_ != functions_.end()) return;
      function_ = functions_.emplace(start, ListedFunction{std::string(line)}).first;
    } else {
      const bool caller = take_prefix(line, "inlined by ");
      if (auto source = objdump_source_line(line)) {
        if (!caller) lines_.clear();
        lines_.push_back(std::move(*source));
      }
    }
  }

  void read_instruction(std::int64_t offset, std::string_view line) {
    if (function_ == functions_.end()) return;
    if (view_ == View::aarch64) return read_aarch64(offset, line);
    std::string_view comment = take_until(line, '\t');
    Instruction instruction;
    instruction.text = single_spaced(take_until(comment, '#'));
    std::string_view operands = instruction.text;
    do {
      instruction.mnemonic = take_word(operands);
    } while (is_prefix(instruction.mnemonic));
    if (is_padding(instruction)) return;
    classify_x86(instruction);
    instruction.lines = lines_;
    instruction.entry = function_->second.code.empty();
    instruction.i386 = i386_;
    if (!line.empty()) {
      read_relocation(instruction, operands, trim(comment), line);
    } else if (!comment.empty()) {
      refer_to_listed(instruction, trim(comment));
    } else if (instruction.flow != Flow::next && operands.ends_with('>')) {
      refer_to_listed(instruction, operands);
    }
    function_->second.code.push_back(std::move(instruction));
    function_->second.offsets.push_back(offset);
  }

  /// Parses "bl\t0 <sin>\t14: R_AARCH64_CALL26\tsin". The relocation and a comment are optional.
  void read_aarch64(std::int64_t offset, std::string_view line) {
    const std::size_t mark = line.find(": R_AARCH64");
    const std::string_view code = mark == line.npos ? line : line.substr(0, line.rfind('\t', mark));
    Instruction instruction{.text = single_spaced(code.substr(0, code.find("//")))};
    std::string_view operands = instruction.text;
    instruction.mnemonic = take_word(operands);
    if (instruction.mnemonic == "nop") return;
    classify_aarch64(instruction);
    instruction.lines = lines_;
    instruction.entry = function_->second.code.empty();
    if (mark != line.npos) {
      std::string_view target = line.substr(line.rfind('\t') + 1);
      const std::string_view symbol = take_until(target, '+');
      name(instruction, symbol);
      const bool is_used = instruction.flow != Flow::next || has_text(line, "_LDST");
      if (const auto found = symbols_.find(symbol); found != symbols_.end() && is_used)
        refer(instruction, {found->second.section, found->second.offset + leading_number(target)});
    } else if (instruction.flow != Flow::next && operands.ends_with('>')) {
      refer_to_listed(instruction, trim(operands.substr(operands.rfind(',') + 1)));
    }
    function_->second.code.push_back(std::move(instruction));
    function_->second.offsets.push_back(offset);
  }

  /// Records a target that objdump has resolved, such as "1030 <sin@plt>".
  void refer_to_listed(Instruction& instruction, std::string_view target) {
    const Address place = address(section_, leading_number(take_until(target, '<'), 16));
    take_suffix(target, ">");
    const bool imported = has_text(target, "@") && !has_text(target, "+");
    if (imported || instruction.flow == Flow::next) name(instruction, take_until(target, '@'));
    if (!imported) refer(instruction, place);
  }

  /// Parses a relocation such as "49: R_X86_64_PC32\t.LC3-0x4". 32-bit objects keep the addend in
  /// the operand.
  void read_relocation(Instruction& instruction, std::string_view operands,
                       std::string_view comment, std::string_view line) {
    const std::int64_t field = leading_number(take_word(line), 16);
    const std::string_view type = take_word(line);
    std::string_view symbol = take_word(line);
    std::int64_t addend = 0;
    if (const std::size_t hex = symbol.rfind("0x");
        hex != symbol.npos && hex > 1 && (symbol[hex - 1] == '+' || symbol[hex - 1] == '-')) {
      addend = leading_number(symbol.substr(hex - 1));
      symbol = symbol.substr(0, hex - 1);
    }
    bool indexed = false;
    if (!comment.empty() || operands.ends_with('>')) {
      // The operand is relative to the next instruction. Until it is relocated, objdump lists that
      // instruction as the target, plus any addend that the operand holds.
      addend += leading_number(comment.empty() ? operands : comment, 16) - field;
    } else {
      for (const std::string_view operand : split_operands(operands)) {
        if (!is_memory(operand)) continue;
        const MemoryOperand memory = memory_operand(operand);
        if (type.starts_with("R_386")) addend = memory.displacement;
        indexed = !memory.index.empty() || (!memory.base.empty() && !type.ends_with("GOTOFF"));
      }
    }
    const bool plain = addend == 0 || instruction.flow != Flow::next;
    name(instruction, plain ? std::string(symbol) : fmt::format("{}{:+}", symbol, addend));
    const auto found = symbols_.find(symbol);
    const bool through_table = has_text(type, "GOT") && !type.ends_with("GOTOFF");
    if (found == symbols_.end() || indexed || (through_table && instruction.flow == Flow::next)) {
      return;
    }
    refer(instruction, {found->second.section, found->second.offset + addend});
  }

  static void name(Instruction& instruction, std::string_view symbol) {
    (instruction.flow == Flow::next ? instruction.data : instruction.callee) = symbol;
  }

  void refer(Instruction& instruction, Address target) {
    const auto data = containing(read_only_, target);
    if (data != read_only_.end() && !instruction.mnemonic.starts_with("lea")) {
      const std::size_t start = target.offset - data->first.offset;
      const int bytes = std::max(widest_register(instruction.text) / 8, 16);
      if (start < data->second.size()) instruction.constant = data->second.substr(start, bytes);
    }
    if (!instruction.constant.empty()) return;
    references_.push_back({function_->first, function_->second.code.size(), target});
  }

  template <class Map>
  static typename Map::iterator containing(Map& parts, Address place) {
    const auto after = parts.upper_bound(place);
    const bool found = after != parts.begin() && std::prev(after)->first.section == place.section;
    return found ? std::prev(after) : parts.end();
  }

  void resolve(const SymbolReference& reference) {
    ListedFunction& from = functions_[reference.function];
    Instruction& instruction = from.code[reference.instruction];
    const auto to = containing(functions_, reference.target);
    if (to == functions_.end()) return;
    const bool at_start = to->first == reference.target;
    if (instruction.flow == Flow::next) {
      if (at_start) instruction.data = to->second.symbol;
    } else if (&to->second != &from || (instruction.flow == Flow::call && at_start)) {
      if (!is_math_routine(instruction.callee)) instruction.callee = to->second.symbol;
    } else {
      const auto target =
          std::lower_bound(from.offsets.begin(), from.offsets.end(), reference.target.offset);
      instruction.jump = static_cast<int>(target - from.offsets.begin() - reference.instruction);
      instruction.callee.clear();
    }
  }

  Listing finish() {
    Listing listing{view_};
    for (auto& [start, function] : functions_) {
      // Static functions of different files may share a name in a linked program.
      if (listing.functions.contains(function.symbol)) {
        function.symbol += fmt::format(".{:x}", start.offset);
      }
      listing.functions[function.symbol];
    }
    for (const SymbolReference& reference : references_) resolve(reference);
    for (auto& [start, function] : functions_) {
      const auto names_routine = [](const Instruction& one) {
        return !one.data.empty() && is_math_routine(one.data);
      };
      if (std::any_of(function.code.begin(), function.code.end(), names_routine))
        name_indirect_calls(function.code);
      for (Instruction& instruction : function.code) {
        if (instruction.flow == Flow::jump && instruction.jump == 0) instruction.flow = Flow::leave;
        if (is_math_routine(instruction.callee)) instruction.operation = Operation::math_call;
      }
      function.code.shrink_to_fit();
      listing.functions[function.symbol] = std::move(function.code);
    }
    if (view_ == View::x86) trace_x87_roundings(listing);
    for (const std::string_view alias : function_symbols_) {
      const auto listed = functions_.find(symbols_[alias]);
      if (listed == functions_.end()) continue;
      listing.functions.try_emplace(std::string(alias), listing.functions[listed->second.symbol]);
    }
    return listing;
  }

  LineReader reader_ = nullptr;
  View view_ = View::x86;
  bool linked_ = false;
  bool i386_ = false;
  std::string_view section_;
  std::unordered_map<std::string_view, Address> symbols_;
  Words function_symbols_;
  std::map<Address, std::string> read_only_;
  std::string* bytes_ = nullptr;
  std::map<Address, ListedFunction> functions_;
  std::map<Address, ListedFunction>::iterator function_ = functions_.end();
  std::vector<SourceLine> lines_;
  std::vector<SymbolReference> references_;
};

}  // namespace

Listing parse_objdump(std::string_view text) {
  return ObjdumpReader().read(text);
}

}  // namespace fpmatrix::code
