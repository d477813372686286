#include "driver/experiment/runs/binary_listing.hpp"

#include "driver/code/syntax.hpp"
#include "driver/experiment/program/switched_builds.hpp"
#include "support/architecture.hpp"
#include "support/process.hpp"

namespace fpmatrix::experiment {
namespace {

std::set<std::string> dynamic_symbols(const fs::path& binary, std::string_view kinds) {
  const std::string listing =
      run_process({.words = {toolchain_program("nm"), "--dynamic", "--format=posix", binary}}).out;
  std::set<std::string> names;
  for (std::string_view line : split_lines(listing)) {
    const std::string_view name = code::take_word(line);
    if (has_text(kinds, code::take_word(line))) names.emplace(name.substr(0, name.find('@')));
  }
  return names;
}

/// Returns "sin" for "call 1040 <sin@plt>", and an empty text if the target has no name.
std::string target_of(std::string_view text) {
  code::take_until(text, '<');
  return std::string(text.substr(0, text.find_first_of("@>")));
}

}  // namespace

std::vector<PlacedInstruction> instructions_in(const fs::path& binary, const Strings& prefixes,
                                               const Strings& selection) {
  std::vector<PlacedInstruction> found;
  std::string function;
  Command command{.words = {toolchain_program("objdump"), "--disassemble", "--wide", binary},
                  .environment = {{"LC_ALL", "C"}},
                  .output_limit = std::size_t{1} << 30};
  append(command.words, selection);
  command.on_line = [&](std::string_view line) {
    if (line.ends_with(">:")) function = target_of(line);
    const std::string_view address = trim(code::take_until(line, '\t'));
    const std::string_view bytes = trim(code::take_until(line, '\t'));
    if (std::any_of(prefixes.begin(), prefixes.end(),
                    [&](auto& one) { return line.starts_with(one); })) {
      found.push_back({code::leading_number(address, 16), (bytes.size() + 1) / 3,
                       code::single_spaced(line), function});
    }
  };
  run_process(command);
  return found;
}

std::int64_t call_before(const fs::path& binary, std::int64_t return_address,
                         const std::string& symbol) {
  constexpr int direct_call_bytes = 5;
  const auto calls =
      instructions_in(binary, {"call"},
                      {fmt::format("--start-address={}", return_address - direct_call_bytes),
                       fmt::format("--stop-address={}", return_address)});
  const std::string called = calls.empty() ? "" : target_of(calls.front().text);
  if (called.empty() || called == symbol) return return_address - 1;
  for (const PlacedInstruction& jump :
       instructions_in(binary, {"j"}, {"--disassemble=" + called})) {
    if (target_of(jump.text) == symbol) return jump.address;
  }
  return return_address - 1;
}

std::vector<InlineFrames> frames_at(const fs::path& binary,
                                    const std::vector<std::int64_t>& addresses,
                                    const fs::path& scratch) {
  return frames_of_addresses(binary, fmt::format("{:x}\n", fmt::join(addresses, "\n")), scratch);
}

std::set<std::string> exported_functions(const fs::path& binary) {
  return dynamic_symbols(binary, "TWi");
}

std::set<std::string> imported_functions(const fs::path& binary) {
  return dynamic_symbols(binary, "U");
}

}  // namespace fpmatrix::experiment
