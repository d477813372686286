#pragma once

#include "driver/check/baseline.hpp"
#include "driver/subject/program/program.hpp"

namespace fpmatrix::check {

/// Returns the versions of the compilers, other than the build's own, that compile Fortran or CUDA.
Strings other_compilers(const program::Program& program, const program::Build& build);

/// Returns the build that `then` recorded. Throws Error if one of its compilers is not installed.
program::Build recorded_build(const Record& then, const program::Build& today,
                              const program::Program& program);

}  // namespace fpmatrix::check
