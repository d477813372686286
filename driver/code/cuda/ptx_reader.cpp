#include <array>

#include "driver/code/cuda/device.hpp"
#include "driver/code/syntax.hpp"

namespace fpmatrix::code {
namespace {

Operation ptx_operation(std::string_view opcode) {
  if (is_one_of(opcode, {"mov", "ld", "ldu", "st", "selp", "slct"})) return Operation::move;
  if (opcode == "add" || opcode == "sub") return Operation::add;
  if (opcode == "mul") return Operation::multiply;
  if (is_one_of(opcode, {"fma", "mad", "mma", "wgmma"})) return Operation::fused;
  if (opcode == "div" || opcode == "rcp") return Operation::divide;
  if (opcode == "sqrt" || opcode == "rsqrt") return Operation::square_root;
  if (is_one_of(opcode, {"ex2", "lg2", "sin", "cos", "tanh"})) return Operation::elementary;
  if (is_one_of(opcode, {"setp", "set", "testp"})) return Operation::compare;
  if (opcode == "min" || opcode == "max") return Operation::min_max;
  if (is_one_of(opcode, {"abs", "neg", "copysign"})) return Operation::sign;
  if (opcode == "atom" || opcode == "red") return Operation::exchange;
  return opcode == "cvt" ? Operation::convert : Operation::none;
}

class PtxReader {
 public:
  Listing read(std::string_view text) {
    // The table of files follows the code that uses it.
    for (std::size_t at = text.find(".file"); at != text.npos; at = text.find(".file", at + 1)) {
      std::string_view line = text.substr(at, text.find('\n', at) - at);
      if (take_word(line) != ".file") continue;
      const std::int64_t number = leading_number(take_until(line, '"'));
      files_[number] = line.substr(0, line.rfind('"'));
    }
    while (!text.empty()) {
      ++line_number_;
      const std::string_view line = take_until(text, '\n');
      read_line(trim(line.substr(0, line.find("//"))));
    }
    return std::move(listing_);
  }

 private:
  using Location = std::array<std::int64_t, 3>;  ///< File, line and column.

  void read_line(std::string_view line) {
    if (depth_ == 0 && !line.starts_with('{')) return read_heading(line);
    if (line.starts_with(".loc") && !line.starts_with(".local")) return read_location(line);
    // Inline assembly puts several statements and scopes on a line; a call takes several lines.
    while (!(line = trim(line)).empty()) {
      if (statement_.empty() && read_punctuation(line)) continue;
      if (symbol_.empty()) return;
      if (statement_.empty()) statement_line_ = line_number_;
      const bool ends = has_text(line, ";");
      (statement_ += take_until(line, ';')) += ' ';
      if (ends) end_statement();
    }
  }

  /// Parses a function heading, such as ".visible .func (.param .b32 result) name(".
  void read_heading(std::string_view line) {
    if (line.ends_with(';') || line.starts_with(".section")) symbol_.clear();
    while (line.starts_with('.')) {
      const std::string_view word = take_word(line);
      if (word != ".entry" && word != ".func") continue;
      if (line.starts_with('(')) take_until(line, ')');
      symbol_ = trim(take_until(line, '('));
      lines_.clear();
      return;
    }
  }

  bool read_punctuation(std::string_view& line) {
    if (take_prefix(line, "{")) {
      ++depth_;
    } else if (take_prefix(line, "}")) {
      if (--depth_ == 0 && !symbol_.empty()) {
        mark_inlined_routines(listing_.functions[symbol_] = function_.finish(symbol_));
        symbol_.clear();
      }
    } else if (const std::size_t end = line.find_first_of(": \t.");
               end != line.npos && line[end] == ':') {
      function_.add_label(take_until(line, ':'));
    } else {
      return false;
    }
    return true;
  }

  static Location take_location(std::string_view& text) {
    take_word(text);
    Location location{};
    for (std::int64_t& number : location) number = leading_number(take_word(text));
    return location;
  }

  /// Parses a directive such as ".loc 1 3 87, function_name $L__info_string0, inlined_at 1 6 41".
  void read_location(std::string_view line) {
    const Location here = take_location(line);
    lines_ = {source_line(here)};
    if (const std::size_t at = line.find("inlined_at"); at != line.npos) {
      line.remove_prefix(at);
      const Location caller = take_location(line);
      append(lines_, chains_.try_emplace(caller, 1, source_line(caller)).first->second);
    }
    chains_[here] = lines_;
  }

  SourceLine source_line(const Location& location) {
    return {std::string(files_[location[0]]), static_cast<int>(location[1])};
  }

  void end_statement() {
    if (!statement_.starts_with('.') && !has_text(statement_, ".callprototype")) {
      Instruction& instruction = function_.add(View::ptx, statement_);
      instruction.lines = lines_;
      instruction.ptx_line = statement_line_;
    }
    statement_.clear();
  }

  Listing listing_{View::ptx};
  DeviceFunction function_;
  std::map<std::int64_t, std::string_view> files_;
  /// The inline stack that each location had when it was last seen.
  std::map<Location, std::vector<SourceLine>> chains_;
  std::vector<SourceLine> lines_;
  std::string symbol_;
  std::string statement_;
  int statement_line_ = 0;
  int line_number_ = 0;
  int depth_ = 0;
};

}  // namespace

int ptx_format_bits(std::string_view type) {
  take_suffix(type, "x2");
  if (type == "f64") return 64;
  if (type == "f32" || type == "tf32") return 32;
  return type == "f16" || type == "bf16" ? 16 : 0;
}

void classify_ptx(Instruction& instruction) {
  std::string_view rest = instruction.mnemonic;
  const std::string_view opcode = take_until(rest, '.');
  if (is_one_of(opcode, {"shfl", "bar", "barrier"})) instruction.operation = Operation::exchange;
  bool rounds = false;
  while (!rest.empty()) {
    const std::string_view part = take_until(rest, '.');
    rounds |= is_one_of(part, {"rn", "rz", "rm", "rp"});
    instruction.flushes |= part == "ftz";
    instruction.approximate |= part == "approx" || part == "full";
    if (instruction.format_bits != 0 || ptx_format_bits(part) == 0) continue;
    instruction.format_bits = ptx_format_bits(part);
    instruction.lanes = part.ends_with("x2") ? 2 : 1;
    instruction.operation = ptx_operation(opcode);
  }
  instruction.may_fuse = !rounds && (instruction.operation == Operation::add ||
                                     instruction.operation == Operation::multiply);
}

Listing parse_ptx(std::string_view text) {
  return PtxReader().read(text);
}

}  // namespace fpmatrix::code
