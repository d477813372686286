#include "driver/intervene/assembly/ptx_switches.hpp"

#include <fmt/format.h>

#include <set>

#include "driver/code/reader.hpp"

namespace fpmatrix::assembly {
namespace {

using code::Instruction;
using code::Operation;

/// The instructions of one function, by the register that they write.
class Definitions {
 public:
  explicit Definitions(const code::Instructions& function) {
    for (const Instruction& instruction : function) {
      const code::Words operands = code::operands_of(instruction);
      if (!operands.empty()) by_register_.emplace(operands.front(), &instruction);
    }
  }

  /// Returns whether ptxas could fuse the instruction that computes the operand into a sum.
  [[nodiscard]] bool is_unrounded_product(std::string_view operand, int depth = 4) const {
    const auto [begin, end] = by_register_.equal_range(operand);
    return depth > 0 && std::any_of(begin, end, [&](const auto& entry) {
             const Instruction& writer = *entry.second;
             if (code::is_one_of(code::opcode_of(writer.mnemonic), {"mov", "neg", "abs"})) {
               return is_unrounded_product(code::operands_of(writer).back(), depth - 1);
             }
             return (writer.operation == Operation::multiply && writer.may_fuse) ||
                    writer.operation == Operation::divide;
           });
  }

  /// Returns a key that identifies the instruction in another compilation. It is made of the
  /// mnemonic, the source line and the constants, which contraction does not change.
  [[nodiscard]] std::string shape(const Instruction& instruction) const {
    std::string text = replace_all(instruction.mnemonic, ".ftz", "");
    if (!instruction.lines.empty()) {
      const code::SourceLine& place = instruction.lines.front();
      text += fmt::format(" {}:{}", fs::path(place.file).filename().string(), place.line);
    }
    const code::Words operands = code::operands_of(instruction);
    std::multiset<std::string> sources;
    for (std::size_t i = 1; i < operands.size(); ++i) sources.insert(origin(operands[i]));
    return text + " " + join({sources.begin(), sources.end()}, " ");
  }

 private:
  [[nodiscard]] std::string origin(std::string_view operand) const {
    if (operand.starts_with('0')) return std::string(operand);
    const auto found = by_register_.find(operand);
    if (by_register_.count(operand) != 1) return "value";
    const Instruction& writer = *found->second;
    const std::string_view last = code::operands_of(writer).back();
    if (writer.mnemonic.starts_with("mov") && last.starts_with('0')) return std::string(last);
    return "value";
  }

  std::multimap<std::string_view, const Instruction*> by_register_;
};

bool is_ptx_site(const Instruction& instruction, SwitchKind mechanism, const Definitions& writers) {
  if (mechanism == SwitchKind::flush) return instruction.flushes;
  if (mechanism == SwitchKind::estimate) return instruction.approximate;
  if (mechanism != SwitchKind::fusion) return false;
  if (instruction.mnemonic.starts_with("fma.")) return true;
  const code::Words operands = code::operands_of(instruction);
  return instruction.operation == Operation::add && instruction.may_fuse &&
         std::any_of(operands.begin() + 1, operands.end(), [&](std::string_view operand) {
           return writers.is_unrounded_product(operand);
         });
}

/// Returns a PTX block that runs two instructions, with a temporary register for the first result.
std::string in_two_steps(const Instruction& original, const std::string& first,
                         const std::string& second) {
  const std::string_view guard = code::guard_of(original);
  return fmt::format("{{ .reg .b{} fpm_step; {}; {}{} {}; }}",
                     original.format_bits * original.lanes, first, guard.empty() ? "" : "@", guard,
                     second);
}

std::string strict_ptx(const Instruction& instruction, SwitchKind mechanism) {
  const std::string& mnemonic = instruction.mnemonic;
  const std::string_view opcode = code::opcode_of(mnemonic);
  const code::Words operands = code::operands_of(instruction);
  const auto renamed = [&](const std::string& to) {
    return replace_all(instruction.text, mnemonic, to) + ";";
  };
  if (mechanism == SwitchKind::flush) {
    // For these estimates, .ftz is part of the instruction's name.
    const bool needs_ftz =
        instruction.approximate && (instruction.format_bits == 64 || has_text(mnemonic, "bf16"));
    return needs_ftz ? "" : renamed(replace_all(mnemonic, ".ftz", ""));
  }
  const std::string type =
      (instruction.flushes ? ".ftz" : "") + mnemonic.substr(mnemonic.rfind('.'));
  if (mechanism == SwitchKind::estimate) {
    if (instruction.format_bits != 32) return "";
    if (opcode == "rsqrt") {
      return in_two_steps(instruction, fmt::format("sqrt.rn{} fpm_step, {}", type, operands[1]),
                          fmt::format("rcp.rn{} {}, fpm_step", type, operands[0]));
    }
    const bool has_exact_form = code::is_one_of(opcode, {"div", "rcp", "sqrt"});
    return has_exact_form ? renamed(fmt::format("{}.rn{}", opcode, type)) : "";
  }
  // ptxas never fuses an operation that has an explicit rounding mode.
  if (opcode != "fma") return renamed(fmt::format("{}.rn{}", opcode, mnemonic.substr(3)));
  if (!mnemonic.starts_with("fma.rn") || instruction.format_bits < 32) return "";
  return in_two_steps(
      instruction, fmt::format("mul.rn{} fpm_step, {}, {}", type, operands[1], operands[2]),
      fmt::format("add{} {}, fpm_step, {}", mnemonic.substr(3), operands[0], operands[3]));
}

}  // namespace

SwitchedPtx::SwitchedPtx(std::string loose, std::string_view strict, SwitchKind mechanism)
    : loose_(std::move(loose)) {
  std::map<std::string, int> in_strict;  // How many there are of each shape.
  for (const auto& [symbol, function] : code::parse_listing(code::View::ptx, strict).functions) {
    const Definitions writers(function);
    for (const Instruction& instruction : function) {
      if (is_ptx_site(instruction, mechanism, writers)) ++in_strict[writers.shape(instruction)];
    }
  }
  const std::vector<std::string_view> lines = split_lines(loose_);
  for (const auto& [symbol, function] : code::parse_listing(code::View::ptx, loose_).functions) {
    const Definitions writers(function);
    for (const Instruction& instruction : function) {
      if (!is_ptx_site(instruction, mechanism, writers)) continue;
      if (const auto same = in_strict.find(writers.shape(instruction)); same != in_strict.end()) {
        // An extra instruction cannot be switched, because it looks the same as those on its line
        // that the program asks for.
        if (--same->second < 0) {
          unswitched_.push_back(
              {instruction.lines, symbol, instruction.mnemonic, instruction.ptx_line});
        }
        continue;
      }
      // Inline assembly can put several statements on a line.
      const bool fills_line =
          code::single_spaced(trim(lines.at(instruction.ptx_line - 1))) == instruction.text + ";";
      PtxSite site{instruction.lines, symbol, instruction.mnemonic, instruction.ptx_line,
                   fills_line ? strict_ptx(instruction, mechanism) : ""};
      (site.strict.empty() ? unswitched_ : sites_).push_back(std::move(site));
    }
  }
}

std::string SwitchedPtx::text(const std::vector<bool>& on) const {
  std::vector<std::string_view> lines = split_lines(loose_);
  for (std::size_t i = 0; i < sites_.size(); ++i) {
    if (!on[i]) lines[sites_[i].ptx_line - 1] = sites_[i].strict;
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace fpmatrix::assembly
