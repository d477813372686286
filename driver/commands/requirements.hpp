#pragma once

// Checks that commands make before their work, so that a missing tool is not found only at its end.

#include <string>

namespace fpmatrix::commands {

/// A program that fpmatrix runs.
struct Tool {
  const char* name;
  const char* purpose;
  const char* remedy;
};

inline constexpr Tool ninja_tool{"ninja", "every build",
                                 "apt install ninja-build, or pip install ninja"};
inline constexpr Tool objdump_tool{"objdump", "x86 evidence and diffs",
                                   "apt install binutils, or conda install binutils"};
inline constexpr Tool nvdisasm_tool{"nvdisasm", "SASS, and the fusions that ptxas makes",
                                    "pip install nvidia-cuda-nvdisasm, as scripts/study does"};

/// Throws Error unless Ninja is there.
void require_ninja();

/// Prints a note on stderr if the tool is missing. The work can go on without it.
void note_if_missing(const Tool& tool);

/// Prints a note on stderr if there is no libclang to confirm lines with.
void note_if_no_libclang();

}  // namespace fpmatrix::commands
