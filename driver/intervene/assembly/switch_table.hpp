#pragma once

// A switch is an indirect jump through a slot, which kernels/runners/switches.c sets when the
// program starts. The jump changes no register and no flag. See docs/switches.md.

#include <cstdint>
#include <string>
#include <vector>

namespace fpmatrix::assembly {

/// Names the file that holds the states.
inline const std::string switches_variable = "FPMATRIX_SWITCHES";

/// A switch that is `probing` acts as if off, and leaves a mark if being on would have mattered.
enum class SwitchState : std::uint32_t { off, on, probing };

std::string states_file(const std::vector<SwitchState>& states);
/// Reads that file after a run. Marks grow in the order in which they were made; 0 is no mark.
std::vector<std::uint32_t> marks_in(std::string_view file);

/// The labels that a switch can jump to.
struct Targets {
  std::string off;
  std::string on;
  std::string probing;
};

/// The slot for a switch, and the jump through it. `slot` is a label that is unique in its file.
/// The label `targets.off` must follow at once.
std::string switch_jump(const std::string& slot, std::size_t id, const Targets& targets);
/// Marks the switch, and turns it off for the rest of the run. It overwrites rax and rcx only.
std::string leave_mark(const std::string& slot, std::size_t id);

}  // namespace fpmatrix::assembly
