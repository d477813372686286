#include "driver/intervene/assembly/x86_switches.hpp"

#include <fmt/format.h>

#include <set>

#include "driver/intervene/assembly/switch_table.hpp"
#include "driver/intervene/assembly/x86_frame.hpp"

namespace fpmatrix::assembly {
namespace {

/// Returns the assembly of one switched instruction. The off form is inline and the others are in a
/// separate section, because most switches are off in most runs.
std::string switched_code(const Forms& forms, const std::string& label, std::size_t id) {
  return fmt::format("{}{}:\n", site_symbol, id) +
         switch_jump(label, id, {label + "_off", label + "_on", label + "_probing"}) +
         fmt::format(R"({0}_off:
{1}{0}_next:
	.pushsection .text.fpm,"ax?",@progbits
{0}_on:
{2}	jmp {0}_next
{0}_probing:
{3}	jmp {0}_next
	.popsection
)",
                     label, forms.off, forms.on, forms.probing);
}

}  // namespace

SwitchedAssembly with_instruction_switches(std::string_view assembly, SwitchKind mechanism,
                                           std::size_t first_id) {
  const AssemblyFile file = parse_assembly(assembly);
  const auto register_bytes = widest_registers(file);
  SwitchedAssembly switched{"\t.hidden fpm_switches\n"};
  std::set<std::string> support;
  for (const Statement& statement : file.statements) {
    if (statement.is_instruction() && !statement.is_inline_assembly &&
        belongs_to(statement, mechanism)) {
      const std::size_t id = first_id + switched.sites.size();
      const std::string label = fmt::format(".Lfpm{}", id);
      const auto forms = forms_of(statement, mechanism, register_bytes.at(statement.function),
                                  label, leave_mark(label, id));
      (forms ? switched.sites : switched.unswitched)
          .push_back({file.source_of(statement), std::string(statement.function),
                      std::string(statement.mnemonic)});
      if (forms) {
        switched.text += switched_code(*forms, label, id);
        support.insert(forms->support);
        continue;
      }
    }
    (switched.text += statement.text) += '\n';
  }
  for (const std::string& text : support) switched.text += text;
  return switched;
}

}  // namespace fpmatrix::assembly
