#pragma once

#include "driver/program/program.hpp"

// A build names one compiler, but a project needs one for each of its languages.
namespace fpmatrix::program {

/// The program of the same install for another language: gcc-12 for g++-12, mpif90 for mpicc.
/// clang's for Fortran is gfortran. Throws Error if it is not installed.
probe::Compiler sibling(const probe::Compiler& compiler, Language language);

/// The compiler that the build uses for a source, with the source's flags and then the build's.
Build for_source(const Build& build, const Source& source);

/// The build's flags as another compiler takes them: nvcc hands the host's on, and a flag that the
/// compiler does not know is left out.
Strings flags_for(const Build& build, const probe::Compiler& compiler, Language language);

/// Whether the compiler knows the flag. Only -f and -m flags are asked about, each once.
bool accepts(const probe::Compiler& compiler, const std::string& flag);

/// Warnings change no code, but can refuse an experiment.
bool is_warning_flag(const std::string& flag);

/// Line tables, and warnings of uninitialised reads. Neither changes the code.
Strings observing_flags(const probe::Compiler& compiler);

/// The build that adds nothing to a project's own compiler and flags.
Build own_build(const Program& program);

/// Whether it is a -std flag of another language.
bool is_other_dialect(const std::string& flag, Language language);

}  // namespace fpmatrix::program
