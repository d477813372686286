#pragma once

#include "driver/attribute/program/common.hpp"
#include "driver/attribute/program/suspect.hpp"

namespace fpmatrix::explain {

/// Finds the narrowest flags, none of them an -O level, that make B print what A prints, and gives
/// each suspect its share. Drops a suspect that turns out to play no part in B. Nothing if there
/// are no such flags.
std::optional<WholeFix> find_fix(ProgramExperiments& experiments, CodeView& code,
                                 Suspects& suspects);

/// The fewest flags for the two sides with which they agree.
std::optional<Agreement> find_agreement(ProgramExperiments& experiments, CodeView& code,
                                        const Suspects& suspects);

/// Gives each suspect the first edit of its lines that works, if one does. One whose effect is
/// spread over many lines gets none.
void find_patches(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
                  Suspects& suspects);

/// Makes sure that the suspects' parts of the fix, one after the other, are as good as the whole.
void check_shares(ProgramExperiments& experiments, Suspects& suspects, const Fix& whole);

}  // namespace fpmatrix::explain
