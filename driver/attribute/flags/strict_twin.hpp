#pragma once

#include "driver/experiment/program/program_experiments.hpp"

namespace fpmatrix::explain {

/// Sets A to the strict twin of B.
void compare_with_strict_twin(experiment::ProgramPair& pair);

/// Returns the build with the flags that make it compute exactly as the source is written.
program::Build strict_twin(const program::Build& build, const program::Program& program);

}  // namespace fpmatrix::explain
