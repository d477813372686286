#pragma once

// The two forms of each instruction that can be switched. Code that needs memory takes it from
// below the red zone, and no form changes a flag that the instruction itself does not.

#include <optional>
#include <string>

#include "driver/intervene/assembly/statements.hpp"

namespace fpmatrix::assembly {

enum class SwitchKind { fusion, estimate, vector_call, flush };

/// By its id in variants/mechanisms.json. Nothing if the mechanism has no instructions of its own.
std::optional<SwitchKind> switchable_mechanism(const std::string& id);

bool belongs_to(const Statement& instruction, SwitchKind mechanism);

struct Forms {
  std::string on;   ///< With the mechanism.
  std::string off;  ///< Without it.
  /// Computes as `off` does, and runs the given code if `on` would have computed something else.
  /// That code may overwrite rax and rcx.
  std::string probing;
  std::string support;  ///< Constants or routines that the forms name. A file needs them once.
};

/// `register_bytes` is the width of the widest vector register that the function uses. `label`
/// starts labels that are unique in the file. Nothing if the instruction cannot be switched.
std::optional<Forms> forms_of(const Statement& instruction, SwitchKind mechanism,
                              int register_bytes, const std::string& label,
                              const std::string& on_difference);

}  // namespace fpmatrix::assembly
