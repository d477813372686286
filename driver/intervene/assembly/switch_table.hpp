#pragma once

// A switch is an indirect jump through a slot, which kernels/runners/switches.c sets when the
// program starts. The jump changes no register and no flag. See docs/switches.md.

#include <cstdint>
#include <string>
#include <vector>

namespace fpmatrix::assembly {

/// The environment variable that names the file of switch states.
inline const std::string switches_variable = "FPMATRIX_SWITCHES";

/// A `probing` switch acts as if it were off, and records a mark if being on would have mattered.
enum class SwitchState : std::uint32_t { off, on, probing };

std::string states_file(const std::vector<SwitchState>& states);
/// Returns each switch's mark, given the states file after a run. Later marks are larger, and 0
/// means no mark.
std::vector<std::uint32_t> marks_in(std::string_view file);

/// The labels that a switch can jump to.
struct Targets {
  std::string off;
  std::string on;
  std::string probing;
};

/// Returns the assembly for a switch's slot and the jump through it. `slot` is a label that is
/// unique in its file. The label `targets.off` must follow immediately.
std::string switch_jump(const std::string& slot, std::size_t id, const Targets& targets);
/// Returns assembly that marks the switch and turns it off for the rest of the run. That code
/// overwrites only rax and rcx.
std::string leave_mark(const std::string& slot, std::size_t id);

}  // namespace fpmatrix::assembly
