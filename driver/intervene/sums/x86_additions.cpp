#include "driver/intervene/sums/additions.hpp"
#include "driver/intervene/trace/entry_writer.hpp"
#include "driver/intervene/trace/x86_operands.hpp"

namespace fpmatrix::assembly {
namespace {

/// Returns the bits that tell exact_sums.c how to read the entry.
int shape_of(std::string_view mnemonic, const trace::Site& site) {
  int shape = (site.is_single() ? 1 : 0) | (site.kind == trace::Kind::fused ? 2 : 0) |
              (has_text(mnemonic, "fnm") ? 4 : 0) | (has_text(mnemonic, "sub") ? 8 : 0);
  for (int k = 0; k < 3; ++k) shape |= site.operands[k].is_broadcast ? 16 << k : 0;
  return shape;
}

std::string observing(const Statement& instruction, const TracedOperands& traced, std::size_t id,
                      int register_bytes) {
  const trace::Site& site = traced.site;
  const bool is_avx = instruction.mnemonic.starts_with('v');
  EntryWriter entry(is_avx, register_bytes);
  std::string code = fmt::format("{}{}:\n", addition_symbol, id);
  for (std::size_t k = 0; k < traced.operands.size(); ++k)
    code += entry.copy(traced.operands[k], site.operands[k], site.lanes);
  code += original_in_frame(instruction);
  // The whole register is saved and loaded again, so that its other lanes stay.
  const int result_at = entry.length();
  code += entry.copy(traced.result, site.result, bytes_of(traced.result) / site.result.lane_bytes);
  return in_frame(code + op("movl ${}, (%rsp)", id) +
                  op("movl ${}, 4(%rsp)", site.lanes | shape_of(instruction.mnemonic, site) << 16) +
                  op("call fpm_sum") +
                  op("{}movups {}(%rsp), {}", is_avx ? "v" : "", result_at, traced.result));
}

}  // namespace

std::string with_observed_additions(std::string_view assembly, std::vector<Addition>& additions) {
  const AssemblyFile file = parse_assembly(assembly);
  const auto register_bytes = widest_registers(file);
  std::string text;
  for (const Statement& statement : file.statements) {
    const bool may_add = has_text(statement.mnemonic, "add") != has_text(statement.mnemonic, "sub");
    const auto traced = may_add && statement.is_instruction() && !statement.is_inline_assembly
                            ? traced_operands({&statement, 1})
                            : std::nullopt;
    if (!traced) {
      (text += statement.text) += '\n';
      continue;
    }
    text += observing(statement, *traced, additions.size(), register_bytes.at(statement.function));
    additions.push_back({{file.source_of(statement)},
                         std::string(statement.function),
                         8 * traced->site.result.lane_bytes});
  }
  return text;
}

}  // namespace fpmatrix::assembly
