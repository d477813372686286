#include "driver/experiment/runs/unfused_binary.hpp"

#include "driver/code/x86/x86.hpp"
#include "driver/experiment/program/switched_builds.hpp"
#include "driver/intervene/assembly/x86_forms.hpp"
#include "support/error.hpp"

namespace fpmatrix::experiment {
namespace {

/// The new code goes where a 32-bit jump reaches it, and where the loader has put nothing yet. That
/// is below a library, but above an executable that is linked at a fixed address.
constexpr std::int64_t new_code_distance = std::int64_t{3} << 29;
/// The linker takes no negative address, so all are raised by this.
constexpr std::int64_t link_offset = std::int64_t{1} << 32;
constexpr int bytes_per_instruction = 128;

std::int64_t new_code_address(const LoadedFile& binary) {
  return binary.is_library() ? -new_code_distance : new_code_distance;
}

/// Returns the instruction with an operand that is relative to rip made to name its address.
std::string movable(std::string_view text) {
  std::string instruction(trim(code::take_until(text, '#')));
  const std::size_t base = instruction.find("(%rip)");
  if (base == std::string::npos) return instruction;
  return fmt::format("{} binary+0x{}{}", instruction.substr(0, instruction.find(' ')),
                     code::take_word(text), instruction.substr(base));
}

}  // namespace

UnfusedBinary::UnfusedBinary(const ProgramBuilds& builds, LoadedFile binary)
    : binary_(std::move(binary)) {
  std::string text = "\t.text\n";
  std::set<std::string> support;
  std::vector<PlacedInstruction> all = instructions_in(binary_.file, {"vfm", "vfnm"});
  std::map<std::string, int> widest;
  for (const PlacedInstruction& one : all)
    widest[one.function] =
        std::max({32, widest[one.function], code::widest_register(one.text) / 8});
  for (PlacedInstruction& one : all) {
    const std::string instruction = movable(one.text);
    const auto forms =
        assembly::forms_of(assembly::parse_assembly(instruction).statements.at(0),
                           assembly::SwitchKind::fusion, widest[one.function], "", "");
    if (!forms) continue;
    text += fmt::format("\t.org {}\n{}\tjmp binary+{}\n", fused_.size() * bytes_per_instruction,
                        forms->off, one.address + one.length);
    support.insert(forms->support);
    fused_.push_back(std::move(one));
  }
  if (fused_.empty()) return;
  for (const std::string& constants : support)
    text += replace_all(constants, ".section .rodata", ".text");
  build::Builder builder = builds.step_builder();
  const fs::path source = write_by_content(builder.folder(), text, ".s");
  const fs::path object =
      builder.add({"unfused.o", {"as", source, "-o", build::output_word}, {source}});
  const fs::path linked = builder.add(
      {"unfused.bin",
       {"ld", "--oformat=binary", "--entry=0", fmt::format("--defsym=binary={}", link_offset),
        fmt::format("-Ttext={:#x}", link_offset + new_code_address(binary_)), object, "-o",
        build::output_word},
       {object}});
  builder.build("");
  if (const build::Outcome made = builder.outcome(linked); !made.ok) throw Error("{}", made.log);
  code_ = read_file(linked);
}

void UnfusedBinary::unfuse(const Subset& instructions, LoaderChanges& changes) const {
  if (instructions.empty()) return;
  const std::int64_t start = new_code_address(binary_);
  changes.patch(binary_, {start, code_, true});
  for (const std::size_t i : instructions) {
    // No FMA is shorter than this jump.
    std::string jump = "\xe9....";
    const auto distance = static_cast<std::int32_t>(start + i * bytes_per_instruction -
                                                    fused_[i].address - jump.size());
    std::memcpy(&jump[1], &distance, sizeof distance);
    changes.patch(binary_, {fused_[i].address, jump});
  }
}

}  // namespace fpmatrix::experiment
