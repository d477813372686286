#include <set>

#include "driver/code/cuda/device.hpp"
#include "driver/code/reader.hpp"
#include "driver/code/syntax.hpp"

namespace fpmatrix::code {
namespace {

Operation special_function(std::string_view mnemonic) {
  if (has_text(mnemonic, "RCP")) return Operation::divide;
  return has_text(mnemonic, "SQ") ? Operation::square_root : Operation::elementary;
}

/// Returns the operation of `stem`, which is an opcode without the letter for its format.
Operation sass_operation(std::string_view stem) {
  take_suffix(stem, "32I");
  take_suffix(stem, "_");
  take_suffix(stem, "2");
  if (stem == "ADD") return Operation::add;
  if (stem == "MUL") return Operation::multiply;
  if (stem == "FMA" || stem == "MMA") return Operation::fused;
  if (is_one_of(stem, {"SETP", "SET", "CHK"})) return Operation::compare;
  if (stem == "MNMX") return Operation::min_max;
  return stem == "SEL" ? Operation::move : Operation::none;
}

bool is_sass_zero(std::string_view operand) {
  take_prefix(operand, "-");
  return is_one_of(operand, {"0", "0.0"}) || opcode_of(operand) == "RZ";
}

/// Reclassifies an FMA or an add that has neutral operands. ptxas uses these to move, add, multiply
/// and widen.
void reclassify_neutral_operands(Instruction& instruction) {
  Words operands = operands_of(instruction);
  // A packed immediate is listed as two operands.
  const bool paired = operands.size() == 5;
  if (instruction.operation == Operation::fused && operands.size() >= 4) {
    const bool immediate_factor =
        paired && !has_text(operands[2], "R") && !operands[2].starts_with('c');
    const bool uniform = !immediate_factor || operands[2] == operands[3];
    const bool addend_zero =
        is_sass_zero(operands.back()) && (!paired || immediate_factor || is_sass_zero(operands[3]));
    if (is_sass_zero(operands[1]) && is_sass_zero(operands[2])) {
      instruction.operation = Operation::move;
    } else if (uniform && is_one_of(operands[2], {"1", "-1"})) {
      instruction.operation = addend_zero ? Operation::move : Operation::add;
    } else if (addend_zero) {
      instruction.operation = Operation::multiply;
    }
  } else if (instruction.operation == Operation::add && operands.size() == 3) {
    if (!operands[1].starts_with("-RZ") && !operands[2].starts_with("-RZ")) return;
    const bool widens = has_modifier(instruction.mnemonic, "F32");
    instruction.operation = widens ? Operation::convert : Operation::sign;
    if (widens) instruction.format_bits = 32;
  }
}

void classify_sass_conversion(Instruction& instruction) {
  instruction.operation = Operation::convert;
  instruction.format_bits = 32;
  for (std::string_view rest = instruction.mnemonic; !rest.empty();) {
    if (const int bits = ptx_format_bits(lower_case(take_until(rest, '.')))) {
      instruction.format_bits = bits;
      return;
    }
  }
}

/// Marks as `internal` the SASS of each PTX instruction that became an estimate and its refinement.
/// ptxas expands a correctly rounded division or square root into an estimate and FMAs. An integer
/// division starts from an estimate too.
void mark_refinements(Instructions& code) {
  std::set<int> estimated;
  std::set<int> refined;
  for (const Instruction& instruction : code) {
    if (instruction.approximate) estimated.insert(instruction.ptx_line);
    if (instruction.operation == Operation::fused || instruction.mnemonic.starts_with("F2I")) {
      refined.insert(instruction.ptx_line);
    }
  }
  for (Instruction& instruction : code) {
    const int line = instruction.ptx_line;
    instruction.internal |= line != 0 && estimated.contains(line) && refined.contains(line);
  }
}

class SassReader {
 public:
  Listing read(std::string_view text) {
    while (!text.empty()) {
      std::string_view line = trim(take_until(text, '\n'));
      if (take_prefix(line, "//## File \"")) {
        read_location(line);
      } else if (line.starts_with("/*")) {
        take_word(line);
        if (has_text(line, ";")) read_instruction(take_until(line, ';'));
      } else if (take_suffix(line, ",@function")) {
        declared_ = line.substr(line.find_last_of(" \t") + 1);
      } else if (take_suffix(line, ":")) {
        if (line == declared_) {
          end_function();
          symbol_ = line;
        } else {
          function_.add_label(line);
        }
      }
    }
    end_function();
    return std::move(listing_);
  }

 private:
  /// Parses 'a.cu", line 3 inlined at "a.cu", line 9'. Each caller follows on a line of its own.
  void read_location(std::string_view line) {
    const std::size_t end = std::min(line.find("\", line "), line.size());
    const std::string_view file = line.substr(0, end);
    const int number =
        static_cast<int>(leading_number(line.substr(std::min(end + 8, line.size()))));
    if (file.starts_with(".nv_debug_ptx_txt")) {
      ptx_line_ = number;
      return;
    }
    if (!expects_caller_) lines_.clear();
    lines_.push_back({std::string(file), number});
    expects_caller_ = has_text(line.substr(end), " inlined at ");
  }

  void read_instruction(std::string_view text) {
    expects_caller_ = false;
    if (symbol_.empty() || text.starts_with("NOP")) return;
    Instruction& instruction = function_.add(View::sass, text);
    instruction.lines = lines_;
    instruction.ptx_line = ptx_line_;
  }

  void end_function() {
    Instructions code = function_.finish(symbol_);
    mark_refinements(code);
    if (!symbol_.empty()) listing_.functions[std::string(symbol_)] = std::move(code);
    lines_.clear();
    ptx_line_ = 0;
  }

  Listing listing_{View::sass};
  DeviceFunction function_;
  std::string_view declared_;
  std::string_view symbol_;
  std::vector<SourceLine> lines_;
  bool expects_caller_ = false;
  int ptx_line_ = 0;
};

}  // namespace

void classify_sass(Instruction& instruction) {
  const std::string_view mnemonic = instruction.mnemonic;
  std::string_view opcode = opcode_of(mnemonic);
  // From sm_100 on, arithmetic is also done on uniform registers, as in UFFMA.
  if (starts_with_any(opcode, {"UF", "UI2F"})) opcode.remove_prefix(1);
  if (opcode == "MUFU") {
    instruction.operation = special_function(mnemonic);
    instruction.approximate = true;
    instruction.format_bits = has_text(mnemonic, "64") ? 64 : has_text(mnemonic, "16") ? 16 : 32;
  } else if (is_one_of(opcode, {"F2F", "F2FP", "F2I", "F2IP", "I2F", "I2FP", "FRND"})) {
    classify_sass_conversion(instruction);
  } else if (opcode == "SHFL" || opcode == "BAR" ||
             (starts_with_any(opcode, {"ATOM", "RED"}) && has_text(mnemonic, ".F"))) {
    instruction.operation = Operation::exchange;
  } else if (starts_with_any(opcode, {"F", "D", "H"})) {
    instruction.operation = sass_operation(opcode.substr(1));
    if (instruction.operation == Operation::none) return;
    instruction.format_bits = opcode[0] == 'D' ? 64 : opcode[0] == 'F' ? 32 : 16;
    reclassify_neutral_operands(instruction);
    const bool selects_lane =
        has_text(instruction.text, ".H0_H0") || has_text(instruction.text, ".H1_H1");
    if (instruction.format_bits == 16 && !selects_lane) instruction.lanes = 2;
  }
  instruction.flushes = instruction.operation != Operation::none && has_modifier(mnemonic, "FTZ");
}

Listing parse_sass(std::string_view text) {
  return SassReader().read(text);
}

void settle_with_ptx(const Instructions& ptx, Instructions& sass) {
  std::map<int, const Instruction*> origins;
  for (const Instruction& instruction : ptx) {
    const Instruction*& origin = origins[instruction.ptx_line];
    if (origin == nullptr || instruction.operation > Operation::move) origin = &instruction;
  }
  for (Instruction& instruction : sass) {
    const auto found = origins.find(instruction.ptx_line);
    if (found == origins.end() || instruction.operation <= Operation::move) continue;
    const Instruction& origin = *found->second;
    const bool expanded = !origin.approximate && (origin.operation == Operation::divide ||
                                                  origin.operation == Operation::square_root);
    instruction.internal |= origin.internal || expanded;
    instruction.late_fused =
        instruction.operation == Operation::fused && origin.may_fuse && !instruction.internal;
  }
}

Instructions late_fusions(const Instructions& ptx, Instructions sass) {
  settle_with_ptx(ptx, sass);
  std::erase_if(sass, [](const Instruction& instruction) { return !instruction.late_fused; });
  return sass;
}

}  // namespace fpmatrix::code
