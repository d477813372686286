#pragma once

#include "driver/experiment/runs/maths_table.hpp"

namespace fpmatrix::experiment {

/// Makes the calls on the GPU, in a small program that is built as A is. Returns no results if that
/// program fails.
std::vector<double> results_on_device(ProgramExperiments& experiments,
                                      const std::vector<maths_calls::Call>& calls);

}  // namespace fpmatrix::experiment
