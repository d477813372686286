#pragma once

#include "driver/attribute/program/common.hpp"
#include "driver/attribute/program/suspect.hpp"

namespace fpmatrix::explain {

/// Finds the narrowest flags that make B print what A prints, without changing the -O level, and
/// gives each suspect its part of them. Drops a suspect that turns out to play no part in B.
/// Returns nothing if there are no such flags.
std::optional<WholeFix> find_fix(ProgramExperiments& experiments, CodeView& code,
                                 Suspects& suspects);

/// Returns the fewest flags to add to A and to B that make them agree, or nothing if none do.
std::optional<Agreement> find_agreement(ProgramExperiments& experiments, CodeView& code,
                                        const Suspects& suspects);

/// Gives each suspect the first patch of its lines that works, if any does. A suspect with many
/// lines gets none.
void find_patches(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
                  Suspects& suspects);

/// Checks that the suspects' parts of the fix, appended in order, work as the whole fix does. If
/// they do not, it gives every suspect the whole fix.
void check_shares(ProgramExperiments& experiments, Suspects& suspects, const Fix& whole);

}  // namespace fpmatrix::explain
