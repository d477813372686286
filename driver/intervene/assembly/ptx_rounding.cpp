#include "driver/intervene/assembly/ptx_rounding.hpp"

#include <fmt/format.h>

#include <random>

#include "driver/code/reader.hpp"
#include "driver/code/syntax.hpp"

namespace fpmatrix::assembly {
namespace {

/// Returns whether the instruction rounds a float or a double to nearest.
bool rounds_to_nearest(const code::Instruction& instruction) {
  const std::string& mnemonic = instruction.mnemonic;
  const std::string_view opcode = code::opcode_of(mnemonic);
  if (instruction.internal) return false;
  if (opcode == "cvt")
    return code::starts_with_any(mnemonic, {"cvt.rn.f32", "cvt.rn.f64", "cvt.rn.ftz.f32"});
  return code::is_one_of(opcode, {"add", "sub", "mul", "fma", "div", "sqrt", "rcp"}) &&
         (mnemonic.ends_with(".f32") || mnemonic.ends_with(".f64")) &&
         (instruction.may_fuse || code::has_modifier(mnemonic, "rn"));
}

std::string rounding_either_way(const code::Instruction& instruction, std::uint32_t key) {
  const std::string_view opcode = code::opcode_of(instruction.mnemonic);
  const std::string modifiers = replace_all(instruction.mnemonic.substr(opcode.size()), ".rn", "");
  const code::Words operands = code::operands_of(instruction);
  const std::string_view guard = code::guard_of(instruction);
  // Equal results take the upward one, because x - x is -0 when it is rounded down.
  return fmt::format(
      "{{ .reg .f{0} fpm_up, fpm_down; .reg .b32 fpm_low, fpm_high; .reg .pred fpm_takes_up; "
      "{1}.rp{2} fpm_up, {3}; {1}.rm{2} fpm_down, {3}; {4} "
      "xor.b32 fpm_low, fpm_low, {5}; mul.lo.u32 fpm_low, fpm_low, 2654435761; "
      "shr.u32 fpm_high, fpm_low, 15; xor.b32 fpm_low, fpm_low, fpm_high; "
      "mul.lo.u32 fpm_low, fpm_low, 2246822519; setp.lt.s32 fpm_takes_up, fpm_low, 0; "
      "setp.eq.or.f{0} fpm_takes_up, fpm_up, fpm_down, fpm_takes_up; "
      "{6}{7} selp.f{0} {8}, fpm_up, fpm_down, fpm_takes_up; }}",
      instruction.format_bits, opcode, modifiers,
      fmt::join(operands.begin() + 1, operands.end(), ", "),
      instruction.format_bits == 32
          ? "mov.b32 fpm_low, fpm_down;"
          : "mov.b64 {fpm_low, fpm_high}, fpm_down; xor.b32 fpm_low, fpm_low, fpm_high;",
      key, guard.empty() ? "" : "@", guard, operands[0]);
}

}  // namespace

std::string ptx_with_random_rounding(std::string_view ptx, std::uint32_t seed) {
  const std::vector<std::string_view> original = split_lines(ptx);
  Strings lines(original.begin(), original.end());
  std::mt19937 keys(seed);
  for (const auto& [symbol, function] : code::parse_listing(code::View::ptx, ptx).functions) {
    if (code::starts_with_any(symbol, {"__internal", "__nv_"})) continue;
    for (const code::Instruction& instruction : function) {
      if (!rounds_to_nearest(instruction)) continue;
      std::string& line = lines.at(instruction.ptx_line - 1);
      // Inline assembly can put several statements on a line.
      if (code::single_spaced(trim(line)) == instruction.text + ";")
        line = rounding_either_way(instruction, keys());
    }
  }
  return join(lines, "\n") + "\n";
}

}  // namespace fpmatrix::assembly
