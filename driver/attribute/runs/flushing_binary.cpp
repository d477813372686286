#include "driver/attribute/runs/run_causes.hpp"
#include "driver/experiment/runs/binary_listing.hpp"

namespace fpmatrix::explain {
namespace {

/// Returns whether the bytes may hold a stmxcsr, and soon after it a ldmxcsr. That spares most
/// binaries the disassembler.
bool may_change_mxcsr(std::string_view bytes) {
  constexpr std::size_t reach = 64;
  std::size_t last_store = 0;
  for (std::size_t at = 0; (at = bytes.find('\xae', at + 1)) < bytes.size() - 1;) {
    if (bytes[at - 1] != '\x0f' && bytes[at - 1] != '\xf8') continue;
    const int extension = bytes[at + 1] >> 3 & 7;
    if (extension == 2 && last_store > 0 && at - last_store < reach) return true;
    if (extension == 3) last_store = at;
  }
  return false;
}

}  // namespace

std::optional<Cause> flushing_binary(RunPair& pair) {
  const std::array modes{ExecutedCode{.control = pair.loaded(0).control},
                         ExecutedCode{.control = pair.loaded(1).control}};
  for (const int side : {1, 0}) {
    if (!attribute::find_evidence("flush-to-zero", modes[side], modes[1 - side], 0)) continue;
    LoadedFiles binaries = pair.own_files(side);
    std::erase_if(binaries, [](const LoadedFile& one) {
      return fs::file_size(one.file) > largest_binary_listed ||
             !may_change_mxcsr(read_file(one.file));
    });
    std::map<fs::path, std::vector<PlacedInstruction>> loads;
    for (const LoadedFile& one : binaries)
      loads[one.file] = instructions_in(one.file, {"ldmxcsr", "vldmxcsr"});
    const auto resolved_without = [&](const LoadedFiles& some) {
      LoaderChanges changes;
      for (const LoadedFile& binary : some) {
        for (const PlacedInstruction& load : loads.at(binary.file))
          changes.patch(binary, {load.address, std::string(load.length, '\x90')});
      }
      const RunOptions options = changes.options(pair.experiments);
      return side == 0 ? pair.resolved_by(options, {}) : pair.resolved_by({}, options);
    };
    const Places resolved = resolved_without(binaries);
    if (resolved.empty()) continue;
    Cause cause{.mechanism = "flush-to-zero", .in_b = side == 1, .confirmed = true};
    const auto needed = minimal_items(binaries, [&](const LoadedFiles& some, const LoadedFiles*) {
      return includes(resolved_without(some), resolved);
    });
    for (const LoadedFile& binary : needed.value_or(binaries))
      cause.binaries.push_back(pair.shown(binary));
    cause.evidence = fmt::format("{} turns it on for the whole process, as MXCSR {:#06x}",
                                 join(cause.binaries, ", "), modes[side].control.mxcsr);
    cause.line_proof =
        "with only the instructions that set it there skipped, the difference is gone";
    pair.close(resolved, cause);
    return cause;
  }
  return std::nullopt;
}

}  // namespace fpmatrix::explain
