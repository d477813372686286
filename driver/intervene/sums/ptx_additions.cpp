#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <set>

#include "driver/code/reader.hpp"
#include "driver/code/syntax.hpp"
#include "driver/intervene/sums/additions.hpp"

namespace fpmatrix::assembly {
namespace {

bool is_atomic(std::string_view mnemonic) {
  return code::is_one_of(code::opcode_of(mnemonic), {"atom", "red"});
}

/// Returns the width of an addition's format, or 0 for any other instruction.
int bits_added(const code::Instruction& instruction) {
  const std::string& mnemonic = instruction.mnemonic;
  const bool adds = is_atomic(mnemonic)
                        ? code::has_modifier(mnemonic, "add")
                        : code::is_one_of(code::opcode_of(mnemonic), {"add", "sub", "fma"});
  return !adds ? 0 : mnemonic.ends_with(".f32") ? 32 : mnemonic.ends_with(".f64") ? 64 : 0;
}

/// Returns whether an addition takes one of the registers as a term, and not as a factor.
bool adds_to(const code::Instruction& addition, const std::set<std::string_view>& registers) {
  const code::Words operands = code::operands_of(addition);
  return registers.contains(operands.back()) ||
         (!addition.mnemonic.starts_with("fma") && registers.contains(operands[1]));
}

/// Returns the registers that may hold a partial sum: a zero, a value from another thread or from
/// an address that the function also stores to, and the result of an addition. An addition among a
/// maths function's inlined code counts only if it adds to a partial sum.
std::set<std::string_view> partial_sums_in(const code::Instructions& function) {
  std::set<std::string_view> stored;
  for (const code::Instruction& one : function) {
    if (one.mnemonic.starts_with("st.")) stored.insert(code::operands_of(one).front());
  }
  std::set<std::string_view> sums{"0f00000000", "0d0000000000000000"};
  for (std::size_t known = 0; std::exchange(known, sums.size()) != sums.size();) {
    for (const code::Instruction& one : function) {
      const std::string_view opcode = code::opcode_of(one.mnemonic);
      const code::Words operands = code::operands_of(one);
      if (operands.size() < 2) continue;
      const bool copies = code::is_one_of(opcode, {"mov", "selp"}) &&
                          sums.contains(code::members_of(operands[1]).front());
      const bool loads = opcode == "ld" && (code::has_modifier(one.mnemonic, "shared") ||
                                            code::has_modifier(one.mnemonic, "volatile") ||
                                            stored.contains(operands[1]));
      const bool adds = bits_added(one) != 0 && (!one.internal || adds_to(one, sums));
      if (!copies && !loads && !adds && opcode != "shfl") continue;
      for (const std::string_view result : code::members_of(operands[0])) sums.insert(result);
    }
  }
  return sums;
}

/// Returns the PTX that rounds a register to the grid, as exact_sums.c does.
std::string to_grid(const char* value, int bits, int exponent, std::uint32_t seed) {
  const auto constant = [](int power) {
    return fmt::format("0d{:016X}", std::bit_cast<std::uint64_t>(std::ldexp(1.0, power)));
  };
  return fmt::format(
      "{1} fpm_real, {0}; mov.b64 {{fpm_hash, fpm_high}}, fpm_real; "
      "xor.b32 fpm_hash, fpm_hash, {2}; mul.lo.u32 fpm_hash, fpm_hash, 2654435761; "
      "xor.b32 fpm_high, fpm_high, fpm_hash; shr.u32 fpm_hash, fpm_hash, 15; "
      "xor.b32 fpm_hash, fpm_hash, fpm_high; mul.lo.u32 fpm_hash, fpm_hash, 2246822519; "
      "shr.u32 fpm_high, fpm_hash, 13; xor.b32 fpm_hash, fpm_hash, fpm_high; "
      "mul.lo.u32 fpm_hash, fpm_hash, 3266489917; "
      "cvt.rn.f64.u32 fpm_chance, fpm_hash; mul.rn.f64 fpm_chance, fpm_chance, {3}; "
      "mul.rn.f64 fpm_real, fpm_real, {4}; cvt.rmi.f64.f64 fpm_below, fpm_real; "
      "sub.rn.f64 fpm_real, fpm_real, fpm_below; setp.gt.f64 fpm_goes_up, fpm_real, fpm_chance; "
      "selp.f64 fpm_real, {5}, 0d0000000000000000, fpm_goes_up; "
      "add.rn.f64 fpm_real, fpm_real, fpm_below; mul.rn.f64 fpm_real, fpm_real, {6}; "
      "{7} {0}, fpm_real; ",
      value, bits == 32 ? "cvt.f64.f32" : "mov.f64", seed, constant(-32), constant(-exponent),
      constant(0), constant(exponent), bits == 32 ? "cvt.rn.f32.f64" : "mov.f64");
}

std::string on_grid(const Addition& addition, int exponent, std::uint32_t seed) {
  const code::Instruction instruction{.text = addition.text};
  const std::string_view guard = code::guard_of(instruction);
  std::string_view rest = addition.text;
  if (!guard.empty()) code::take_word(rest);
  const std::string_view mnemonic = code::take_word(rest);
  const std::string_view opcode = code::opcode_of(mnemonic);
  const code::Words operands = code::split_operands(rest);
  const int bits = addition.bits;
  const std::string when = guard.empty() ? "" : fmt::format("@{} ", guard);
  std::string code = fmt::format(
      "{{ .reg .f{0} fpm_x, fpm_y; .reg .f64 fpm_real, fpm_below, fpm_chance; "
      ".reg .b32 fpm_hash, fpm_high; .reg .pred fpm_goes_up; {1}.f{0} fpm_y, {2}; ",
      bits, opcode == "sub" ? "neg" : "mov", operands.back());
  code += to_grid("fpm_y", bits, exponent, seed);
  if (is_atomic(mnemonic)) {
    return code + fmt::format("{}{} {}, fpm_y; }}", when, mnemonic,
                              fmt::join(operands.begin(), operands.end() - 1, ", "));
  }
  code += opcode == "fma"
              ? fmt::format("mul.rn.f{} fpm_x, {}, {}; ", bits, operands[1], operands[2])
              : fmt::format("mov.f{} fpm_x, {}; ", bits, operands[1]);
  return code + to_grid("fpm_x", bits, exponent, seed) +
         fmt::format("{}add.rn.f{} {}, fpm_x, fpm_y; }}", when, bits, operands[0]);
}

}  // namespace

std::vector<Addition> ptx_accumulations(
    std::string_view ptx, const std::function<bool(const code::SourceLine&)>& is_library) {
  std::vector<Addition> found;
  for (const auto& [symbol, function] : code::parse_listing(code::View::ptx, ptx).functions) {
    if (code::starts_with_any(symbol, {"__internal", "__nv_"})) continue;
    const std::set<std::string_view> sums = partial_sums_in(function);
    for (const code::Instruction& one : function) {
      const int bits = bits_added(one);
      if (bits == 0) continue;
      const code::Words operands = code::operands_of(one);
      const bool is_in_library = !one.internal && !one.mnemonic.starts_with("fma") &&
                                 !one.lines.empty() && is_library(one.lines.front());
      const bool has_constant = std::any_of(operands.begin(), operands.end(), [&](auto operand) {
        return operand.starts_with('0') && !sums.contains(operand);
      });
      if (is_atomic(one.mnemonic) || (!has_constant && (is_in_library || adds_to(one, sums))))
        found.push_back({one.lines, symbol, bits, one.ptx_line, one.text});
    }
  }
  return found;
}

std::string ptx_with_grids(std::string_view ptx, const std::vector<GridAddition>& additions,
                           std::uint32_t seed) {
  const std::vector<std::string_view> original = split_lines(ptx);
  Strings lines(original.begin(), original.end());
  for (const auto& [addition, exponent] : additions) {
    // Inline assembly can put several statements on a line.
    std::string& line = lines.at(addition->ptx_line - 1);
    line = replace_all(code::single_spaced(line), addition->text + ";",
                       on_grid(*addition, exponent, seed));
  }
  return join(lines, "\n") + "\n";
}

}  // namespace fpmatrix::assembly
