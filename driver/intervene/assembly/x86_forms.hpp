#pragma once

// Generates the on and off forms of each x86 instruction that can be switched. Scratch memory is
// taken from below the red zone, and no form changes a flag that the instruction itself does not.

#include <optional>
#include <string>

#include "driver/intervene/assembly/statements.hpp"

namespace fpmatrix::assembly {

enum class SwitchKind { fusion, estimate, vector_call, flush };

/// Returns the kind of switch for an id in variants/mechanisms.json, or nothing if that mechanism
/// has no instructions of its own.
std::optional<SwitchKind> switch_kind_of(const std::string& id);

bool belongs_to(const Statement& instruction, SwitchKind mechanism);

/// The assembly that replaces one instruction, for each state of its switch.
struct Forms {
  std::string on;   ///< With the mechanism.
  std::string off;  ///< Without it.
  /// Computes as `off` does, and runs the given code if `on` would have computed something else.
  /// That code may overwrite rax and rcx.
  std::string probing;
  std::string support;  ///< Constants or routines that the forms use. A file needs them once.
};

/// Returns the forms of an instruction, or nothing if it cannot be switched. `register_bytes` is
/// the width of the widest vector register that the function uses. `label` is a prefix for labels,
/// and must be unique in the file.
std::optional<Forms> forms_of(const Statement& instruction, SwitchKind mechanism,
                              int register_bytes, const std::string& label,
                              const std::string& on_difference);

}  // namespace fpmatrix::assembly
