#pragma once

#include <set>

#include "driver/toolchain/compiler.hpp"
#include "support/process.hpp"

// Questions for a compiler that compile nothing. Each is asked once in a process.
namespace fpmatrix::toolchain {

/// Runs the compiler with these words, in `folder` if that is not empty.
const Finished& ask(const Compiler& compiler, const Strings& words, const fs::path& folder = {});

/// Returns whether the compiler knows the flag. Only -f and -m flags are asked about.
bool accepts(const Compiler& compiler, const std::string& flag);

/// Returns the names of the macros that the flags define, or nothing if the compiler rejects them.
std::optional<std::set<std::string>> predefined_macros(const Compiler& compiler,
                                                       const Strings& flags, Language language,
                                                       const fs::path& folder);

/// Returns the commands that the compiler would run in order to link with these flags.
std::string link_plan(const Compiler& compiler, const Strings& flags, const fs::path& folder);

/// Returns a digest of the commands that a CUDA compiler would run with these flags. Flags with
/// equal digests build the same code. It is empty if the compiler rejects them.
std::string cuda_plan(const Compiler& compiler, const Strings& flags);

/// Returns the flags that find the headers which come with the default compilers, such as omp.h.
Strings builtin_include_flags(bool with_cuda);

}  // namespace fpmatrix::toolchain
