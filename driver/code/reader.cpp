#include "driver/code/reader.hpp"

#include <set>

#include "driver/code/amdgpu/amdgpu.hpp"
#include "driver/code/cuda/device.hpp"
#include "driver/code/objdump_reader.hpp"
#include "driver/code/syntax.hpp"
#include "support/resources.hpp"

namespace fpmatrix::code {

std::optional<Strings> disassembly_command(View view, const fs::path& binary) {
  if (view == View::ptx || view == View::amdgpu) return std::nullopt;
  const Architecture processor = view == View::x86 ? Architecture::x86 : Architecture::aarch64;
  const auto tool = find_tool(is_host(view) ? toolchain_program("objdump", processor) : "nvdisasm");
  if (!tool) return std::nullopt;
  if (view == View::sass) {
    return Strings{*tool, "--print-code", "--print-line-info-inline", "--print-line-info-ptx",
                   binary};
  }
  // LC_ALL=C stops objdump from translating its headings. The symbol table and section contents
  // give the values of constants.
  return Strings{"env", "LC_ALL=C", *tool, "-dlrfstw", "--inlines", "--no-show-raw-insn", binary};
}

Listing parse_listing(View view, std::string_view text) {
  if (is_host(view)) return parse_objdump(text);
  if (view == View::amdgpu) return parse_amdgpu(text);
  return view == View::ptx ? parse_ptx(text) : parse_sass(text);
}

std::string compact_listing(View view, std::string_view text) {
  // SASS refers to the lines of the PTX by number.
  if (view == View::ptx || view == View::amdgpu) return std::string(text);
  std::string kept;
  bool skipping = false;
  while (!text.empty()) {
    const std::string_view line = take_until(text, '\n');
    if (starts_with_any(line, {"Contents of section ", "Disassembly of section "})) {
      skipping = line.starts_with('C') && !has_text(line, " .rodata");
    }
    if (!skipping) (kept += view == View::sass ? single_spaced(line) : line) += '\n';
  }
  return kept;
}

Instructions with_callees(const Listing& listing, const std::string& symbol) {
  Instructions all;
  Strings reached{symbol};
  std::set<std::string> seen{symbol};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const auto function = listing.functions.find(reached[next]);
    if (function == listing.functions.end()) continue;
    append(all, function->second);
    for (const Instruction& instruction : function->second) {
      // A function whose address is taken, such as an OpenMP region, is reached too.
      const std::string& name = instruction.callee.empty() ? instruction.data : instruction.callee;
      const bool library = instruction.operation == Operation::math_call && is_host(listing.view);
      if (!name.empty() && !library && seen.insert(name).second) reached.push_back(name);
    }
  }
  return all;
}

}  // namespace fpmatrix::code
