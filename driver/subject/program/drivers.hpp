#pragma once

#include "driver/subject/program/program.hpp"
#include "driver/toolchain/probe.hpp"
#include "driver/toolchain/program_names.hpp"

// A build names one compiler, but a project needs one for each of its languages.
namespace fpmatrix::program {

/// Returns the compiler that the build uses for a source, with the source's flags and then the
/// build's.
Build for_source(const Build& build, const Source& source);

/// Translates the build's flags for another compiler. It adds or removes -Xcompiler for nvcc, and
/// leaves out flags that the compiler does not accept.
Strings flags_for(const Build& build, const toolchain::Compiler& compiler, Language language);

/// Returns whether the flag controls warnings. Such flags change no code, but can make an
/// experiment fail to compile.
bool is_warning_flag(const std::string& flag);

/// Returns the build that adds nothing to a project's own compiler and flags.
Build own_build(const Program& program);

/// Returns whether the flag is a -std flag for another language.
bool is_other_dialect(const std::string& flag, Language language);

/// Returns the build's flags, with its -O level spelled out if line tables would change that level.
Strings with_default_level(const Build& build);

}  // namespace fpmatrix::program
