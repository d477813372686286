#pragma once

#include "driver/attribute/program/common.hpp"

namespace fpmatrix::explain {

/// What the user should know of the runs themselves: too few digits, a failure, a limit.
Strings notes_on_runs(ProgramExperiments& experiments, CodeView& code);

}  // namespace fpmatrix::explain
