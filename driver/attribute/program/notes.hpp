#pragma once

#include "driver/attribute/program/common.hpp"

namespace fpmatrix::explain {

/// Returns notes about the runs themselves, such as too few digits, a failure or a timeout.
Strings notes_on_runs(ProgramExperiments& experiments, CodeView& code);

/// Throws Error if A and B cannot be called identical although their outputs are equal: if both
/// failed, or if some output may not have been seen.
void require_sound_agreement(ProgramExperiments& experiments);

}  // namespace fpmatrix::explain
