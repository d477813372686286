#pragma once

#include "driver/attribute/program/common.hpp"

namespace fpmatrix::explain {

/// The recipe with the fix's flags added and taken off, as a user would.
Recipe with_fix(const ProgramExperiments& experiments, Recipe recipe, const Fix& fix);

/// A fix that takes one build to find: it turns off everything that B's flags permit and A's do
/// not. Nothing if that does not bring A's output back.
std::optional<WholeFix> quick_fix(ProgramExperiments& experiments, CodeView& code);

/// The fewest sources on which the fix is enough. Empty if it needs them all.
Strings narrowest_scope(ProgramExperiments& experiments, const Fix& fix);

/// Times B with and without the fix. Nothing if the runs are too short to time, or fail.
void time_fix(ProgramExperiments& experiments, WholeFix& fix);

}  // namespace fpmatrix::explain
