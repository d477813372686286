#pragma once

#include "driver/attribute/program/common.hpp"
#include "driver/attribute/program/suspect.hpp"

namespace fpmatrix::explain {

/// Returns the causes of a mismatch that a program reports between its own host and device results
/// even in build A, where no flag lets the two differ. Maths functions are confirmed by rounding
/// them alike on both sides. Otherwise they, and the order of a parallel sum, are only suspected.
std::vector<Cause> causes_beyond_flags(ProgramExperiments& experiments, CodeView& code,
                                       EditedSources& edited_sources);

}  // namespace fpmatrix::explain
