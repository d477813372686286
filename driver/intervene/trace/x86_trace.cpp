#include "driver/intervene/trace/x86_trace.hpp"

#include "driver/code/x86/x86.hpp"
#include "driver/intervene/assembly/x86_frame.hpp"
#include "driver/intervene/trace/x86_operands.hpp"

namespace fpmatrix::assembly {
namespace {

/// The entry is built at the start of the frame, and a borrowed register is saved after it.
constexpr int borrowed_register_at = 320;

/// Generates the code that copies values into an entry.
class EntryWriter {
 public:
  EntryWriter(bool is_avx, int register_bytes)
      : prefix_(is_avx ? "v" : ""), register_bytes_(is_avx ? register_bytes : 16) {}

  std::string copy(std::string_view from, const trace::Field& field, int lanes) {
    const int at = length_;
    length_ += field.stored_bytes(lanes);
    const int bytes = field.lane_bytes * (field.is_broadcast ? 1 : lanes);
    if (bytes == 0) return "";
    const bool is_in_memory = code::is_memory(from);
    if (!is_in_memory && !has_text(from, "mm")) return op("mov {}, {}(%rsp)", from, at);
    const char* move = bytes == 4 ? "movss" : bytes == 8 ? "movsd" : "movups";
    if (!is_in_memory) return op("{}{} {}, {}(%rsp)", prefix_, move, from, at);
    const std::string whole = vector_register(std::max(register_bytes_, bytes), 15);
    const std::string part = vector_register(bytes, 15);
    return op("{}movups {}, {}(%rsp)", prefix_, whole, borrowed_register_at) +
           op("{}{} {}, {}", prefix_, move, from_frame(from.substr(0, from.find('{'))), part) +
           op("{}{} {}, {}(%rsp)", prefix_, move, part, at) +
           op("{}movups {}(%rsp), {}", prefix_, borrowed_register_at, whole);
  }

  [[nodiscard]] std::string finish(std::size_t id) const {
    return op("movl ${}, (%rsp)", id) + op("movl ${}, 4(%rsp)", length_) + op("call fpm_trace");
  }

 private:
  std::string prefix_;
  int register_bytes_;
  int length_ = 8;
};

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
  return in_frame(code + entry.finish(id));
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
