#pragma once

#include "driver/intervene/assembly/x86_switches.hpp"

namespace fpmatrix::assembly {

/// Gives each fused multiply-add in AArch64 assembly a switch. The instruction is replaced by one
/// branch, so that no distance in the function changes. SVE's instructions are not switched.
SwitchedAssembly with_aarch64_fusion_switches(std::string_view assembly, std::size_t first_id);

}  // namespace fpmatrix::assembly
