#pragma once

#include "driver/check/baseline.hpp"
#include "driver/subject/program/program.hpp"

namespace fpmatrix::check {

/// The versions of the compilers, beside the build's own, that compile Fortran or CUDA.
Strings other_compilers(const program::Program& program, const program::Build& build);

/// Throws Error if a compiler that it had is not installed.
program::Build recorded_build(const Record& then, const program::Build& today,
                              const program::Program& program);

}  // namespace fpmatrix::check
