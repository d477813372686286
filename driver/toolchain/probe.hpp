#pragma once

#include <set>

#include "driver/toolchain/compiler.hpp"
#include "support/process.hpp"

// These functions query a compiler without compiling anything. Answers are cached in memory.
namespace fpmatrix::toolchain {

/// Runs the compiler with these words, in `folder` if that is not empty.
const Finished& ask(const Compiler& compiler, const Strings& words, const fs::path& folder = {});

/// Does the same, with an empty source that is not compiled.
const Finished& ask_with_source(const Compiler& compiler, const Strings& words);
/// Returns the source, in a language of the compiler, in which every flag of a study shows.
fs::path probe_source(const Compiler& compiler);

/// Returns those of the flags that the compiler names in an error.
Strings rejected_among(const Compiler& compiler, Strings flags);

/// Returns the flags that spell out the compiler's default dialect, and the folders of headers that
/// its wrapper or its environment adds.
Strings implied_flags(const Compiler& compiler, Language language);

/// Returns whether the compiler accepts the flag. It tests only -f and -m flags, and returns true
/// for all others.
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
