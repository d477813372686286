#pragma once

#include "driver/attribute/program/common.hpp"
#include "driver/attribute/program/suspect.hpp"

namespace fpmatrix::explain {

/// For a program that compares its own host and device results: the causes of a mismatch that it
/// still prints in build A, where no flag lets the two differ. They are maths functions, confirmed
/// by levelling them on both sides, or else suspected ones and the order of a parallel sum.
std::vector<Cause> causes_beyond_flags(ProgramExperiments& experiments, CodeView& code,
                                       EditedSources& edited_sources);

}  // namespace fpmatrix::explain
