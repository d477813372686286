#pragma once

#include "driver/attribute/program/common.hpp"

namespace fpmatrix::explain {

Recipe with_settings(Recipe recipe, const RunSettings& settings);
/// Returns the recipe with the fix's flags added and removed, as a user would do it.
Recipe with_fix(const ProgramExperiments& experiments, Recipe recipe, const Fix& fix);

/// Tries a fix that takes one build to find: it turns off everything that B's flags permit and A's
/// do not. Returns nothing if that does not restore A's output.
std::optional<WholeFix> quick_fix(ProgramExperiments& experiments, CodeView& code);

/// Returns the fewest sources that need the fix, or an empty list if all of them do.
Strings narrowest_scope(ProgramExperiments& experiments, const Fix& fix);

/// Times B with and without the fix. If the runs fail or are too short to time, it sets
/// `why_not_timed` instead.
void time_fix(ProgramExperiments& experiments, WholeFix& fix);

}  // namespace fpmatrix::explain
