#include "driver/intervene/assembly/aarch64_switches.hpp"

#include <fmt/format.h>

#include "driver/code/aarch64/aarch64.hpp"
#include "driver/intervene/assembly/statements.hpp"

namespace fpmatrix::assembly {
namespace {

/// Returns the number of a register such as d3, v3.2d or v3.s[1].
int register_number(std::string_view operand) {
  return static_cast<int>(code::leading_number(operand.substr(1)));
}

/// Returns the operand with the number of its register replaced.
std::string renumbered(std::string_view operand, int number) {
  const std::size_t dot = std::min(operand.find('.'), operand.size());
  return fmt::format("{}{}{}", operand[0], number, operand.substr(dot));
}

/// Returns the code that leaves the result with two roundings in register `spare`. It may also
/// overwrite register `other`.
std::optional<std::string> unfused(std::string_view mnemonic, const code::Words& operands,
                                   int spare, int other) {
  const bool accumulates = mnemonic == "fmla" || mnemonic == "fmls";
  if (operands.size() != (accumulates ? 3 : 4) || !has_text("sdhv", operands[0].substr(0, 1)))
    return std::nullopt;
  const std::string result = renumbered(operands[0], spare);
  std::string addend(operands[accumulates ? 0 : 3]);
  std::string text = fmt::format("\tfmul {}, {}, {}\n", result, operands[1], operands[2]);
  if (mnemonic.starts_with("fn")) {
    text += fmt::format("\tfneg {}, {}\n", renumbered(addend, other), addend);
    addend = renumbered(addend, other);
  }
  const bool subtracts = code::is_one_of(mnemonic, {"fmsub", "fnmadd", "fmls"});
  return text +
         fmt::format("\t{} {}, {}, {}\n", subtracts ? "fsub" : "fadd", result, addend, result);
}

/// Returns the code that the branch leads to. It changes no flag. In the probing state it marks the
/// switch if the two results differ, as leave_mark does.
std::optional<std::string> switched_fusion(std::string_view mnemonic, std::string_view operand_text,
                                           std::size_t id) {
  code::Words operands = split(operand_text, ',');
  std::vector<int> used;
  for (std::string_view& operand : operands)
    used.push_back(register_number(operand = trim(operand)));
  std::vector<int> spare;
  for (int number = 31; spare.size() < 2; --number) {
    if (!contains(used, number)) spare.push_back(number);
  }
  const auto off = unfused(mnemonic, operands, spare[0], spare[1]);
  if (!off) return std::nullopt;
  const std::size_t offset = 4 * (1 + id);
  return fmt::format(
      R"(	stp x16, x17, [sp, -48]!
	stp q{spare}, q{other}, [sp, 16]
{off}	{mnemonic} {operands}
	adrp x16, fpm_switches
	ldr x16, [x16, :lo12:fpm_switches]
	add x16, x16, {high}, lsl 12
	ldr w17, [x16, {low}]
	sub w17, w17, 1
	cbz w17, 2f
	sub w17, w17, 1
	cbnz w17, 1f
	eor v{other}.16b, v{result}.16b, v{spare}.16b
	umaxv b{other}, v{other}.16b
	fmov w17, s{other}
	cbz w17, 1f
	sub x16, x16, {high}, lsl 12
	ldr w17, [x16]
	add w17, w17, 1
	str w17, [x16]
	add x16, x16, {high}, lsl 12
	str w17, [x16, {low}]
1:	mov v{result}.16b, v{spare}.16b
2:	ldp q{spare}, q{other}, [sp, 16]
	ldp x16, x17, [sp], 48
)",
      fmt::arg("spare", spare[0]), fmt::arg("other", spare[1]), fmt::arg("result", used[0]),
      fmt::arg("off", *off), fmt::arg("mnemonic", mnemonic), fmt::arg("operands", operand_text),
      fmt::arg("high", offset >> 12), fmt::arg("low", offset & 0xfff));
}

}  // namespace

SwitchedAssembly with_aarch64_fusion_switches(std::string_view assembly, std::size_t first_id) {
  const AssemblyFile file = parse_assembly(assembly);
  SwitchedAssembly switched{"\t.hidden fpm_switches\n"};
  for (const Statement& statement : file.statements) {
    const std::string_view operands =
        trim(statement.operands.substr(0, statement.operands.find("//")));
    code::Instruction read{.text = fmt::format("{} {}", statement.mnemonic, operands),
                           .mnemonic = std::string(statement.mnemonic)};
    if (statement.is_instruction()) code::classify_aarch64(read);
    if (read.operation == code::Operation::fused && !statement.is_inline_assembly) {
      const std::size_t id = first_id + switched.sites.size();
      const auto code = switched_fusion(statement.mnemonic, operands, id);
      (code ? switched.sites : switched.unswitched)
          .push_back({file.source_of(statement), std::string(statement.function), read.mnemonic});
      if (code) {
        switched.text += fmt::format(R"({0}{1}:
	b .Lfpm{1}
.Lfpm{1}_next:
	.pushsection .text.fpm,"ax?",@progbits
	.balign 4
.Lfpm{1}:
{2}	b .Lfpm{1}_next
	.popsection
)",
                                     site_symbol, id, *code);
        continue;
      }
    }
    (switched.text += statement.text) += '\n';
  }
  return switched;
}

}  // namespace fpmatrix::assembly
