#pragma once

#include "driver/attribute/program/common.hpp"

namespace fpmatrix::explain {

/// Returns the causes of a mismatch that a program prints between its own host and device results
/// even in build A, where no flag lets the two differ, and of device results that move between
/// runs. It adds to `notes` what was ruled out.
std::vector<Cause> causes_beyond_flags(ProgramExperiments& experiments, CodeView& code,
                                       EditedSources& edited_sources, Strings& notes);

}  // namespace fpmatrix::explain
