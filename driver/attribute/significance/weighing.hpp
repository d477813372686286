#pragma once

#include "driver/attribute/program/explanation.hpp"
#include "driver/experiment/program/code_view.hpp"
#include "driver/experiment/program/program_experiments.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::explain {

/// Adds to a finished answer whether rounding explains the difference, where the runs part, and
/// which build is nearer the truth. If it throws Interrupted, the answer keeps what was found.
void add_significance(experiment::ProgramExperiments& experiments, experiment::CodeView& code,
                      Deadline::Time deadline, Explanation& answer);

}  // namespace fpmatrix::explain
