#pragma once

#include "driver/attribute/program/explanation.hpp"
#include "driver/experiment/program/all_digits.hpp"
#include "driver/experiment/program/code_view.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::explain {

/// Traces A and B, and returns where they part. `answer` must have its causes and its significance.
Divergence find_divergence(experiment::ProgramExperiments& experiments, experiment::CodeView& code,
                           const experiment::AllDigits& outputs, const Explanation& answer,
                           Deadline::Time deadline);

}  // namespace fpmatrix::explain
