#pragma once

#include "driver/explain/mirrors.hpp"
#include "driver/explain/suspect.hpp"

namespace fpmatrix::explain {

/// Finds the narrowest flags, none of them an -O level, that make B print what A prints, and gives
/// each suspect its share. Drops a suspect that turns out to play no part in B. Nothing if there
/// are no such flags.
std::optional<WholeFix> find_fix(Session& session, CodeView& code, Suspects& suspects);

/// The fewest flags for the two sides with which they agree.
std::optional<Agreement> find_agreement(Session& session, CodeView& code, const Suspects& suspects);

/// Gives each suspect the first edit of its lines that works, if one does. One whose effect is
/// spread over many lines gets none.
void find_patches(Session& session, CodeView& code, Mirrors& mirrors, Suspects& suspects);

/// Makes sure that the suspects' parts of the fix, one after the other, are as good as the whole.
void check_shares(Session& session, Suspects& suspects, const Fix& whole);

}  // namespace fpmatrix::explain
