#pragma once

#include "driver/subject/program/program.hpp"
#include "driver/toolchain/probe.hpp"
#include "driver/toolchain/program_names.hpp"

// A build names one compiler, but a project needs one for each of its languages.
namespace fpmatrix::program {

/// The compiler that the build uses for a source, with the source's flags and then the build's.
Build for_source(const Build& build, const Source& source);

/// The build's flags as another compiler takes them: nvcc hands the host's on, and a flag that the
/// compiler does not know is left out.
Strings flags_for(const Build& build, const toolchain::Compiler& compiler, Language language);

/// Warnings change no code, but can refuse an experiment.
bool is_warning_flag(const std::string& flag);

/// The build that adds nothing to a project's own compiler and flags.
Build own_build(const Program& program);

/// Whether it is a -std flag of another language.
bool is_other_dialect(const std::string& flag, Language language);

}  // namespace fpmatrix::program
