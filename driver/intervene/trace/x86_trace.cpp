#include "driver/intervene/trace/x86_trace.hpp"

#include "driver/intervene/assembly/x86_frame.hpp"
#include "driver/intervene/trace/entry_writer.hpp"
#include "driver/intervene/trace/x86_operands.hpp"

namespace fpmatrix::assembly {
namespace {

std::string tracing(const Statement& instruction, const TracedOperands& traced, std::size_t id,
                    int register_bytes) {
  const trace::Site& site = traced.site;
  const bool is_wide = site.lanes * site.operands[0].lane_bytes > 16;
  EntryWriter entry(instruction.mnemonic.starts_with('v') || is_wide, register_bytes);
  std::string code = fmt::format("{}{}:\n", trace_symbol, id);
  for (std::size_t k = 0; k < traced.operands.size(); ++k)
    code += entry.copy(traced.operands[k], site.operands[k], site.lanes);
  code += original_in_frame(instruction);
  code += entry.copy(traced.result, site.result, site.lanes);
  return in_frame(code + op("movl ${}, (%rsp)", id) + op("movl ${}, 4(%rsp)", entry.length()) +
                  op("call fpm_trace"));
}

}  // namespace

std::string with_tracing(std::string_view assembly, std::vector<TracedInstruction>& traced) {
  const AssemblyFile file = parse_assembly(assembly);
  const auto register_bytes = widest_registers(file);
  const std::set<std::string_view> targets = file.jump_targets();
  std::size_t block = traced.size();
  std::string text;
  for (std::size_t i = 0; i < file.statements.size(); ++i) {
    const Statement& statement = file.statements[i];
    if (statement.mnemonic.starts_with('j') || targets.contains(statement.label))
      block = traced.size();
    const auto operands = statement.is_instruction() && !statement.is_inline_assembly
                              ? traced_operands(std::span(file.statements).subspan(i))
                              : std::nullopt;
    if (!operands) {
      (text += statement.text) += '\n';
      continue;
    }
    text += tracing(statement, *operands, traced.size(), register_bytes.at(statement.function));
    traced.push_back(
        {operands->site, file.source_of(statement), statement.column, block, operands->name});
  }
  return text;
}

}  // namespace fpmatrix::assembly
