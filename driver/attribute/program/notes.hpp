#pragma once

#include "driver/attribute/program/common.hpp"

namespace fpmatrix::explain {

/// Returns notes about the runs themselves, such as too few digits, a failure or a timeout.
Strings notes_on_runs(ProgramExperiments& experiments, CodeView& code);

}  // namespace fpmatrix::explain
