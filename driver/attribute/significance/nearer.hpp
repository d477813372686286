#pragma once

#include "driver/attribute/significance/output_noise.hpp"
#include "driver/attribute/significance/significance.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::explain {

/// Runs a copy of the program in long double, and counts the differing outputs in which A, or B, is
/// nearer to it. An output counts only if the copy's own rounding cannot change that answer.
Nearer find_nearer(experiment::ProgramExperiments& experiments,
                   const experiment::AllDigits& outputs, const OutputNoise& noise_of_a,
                   Deadline::Time deadline);

}  // namespace fpmatrix::explain
