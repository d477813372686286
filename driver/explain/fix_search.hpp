#pragma once

#include "driver/explain/mirrors.hpp"
#include "driver/explain/suspect.hpp"

namespace fpmatrix::explain {

/// Finds the narrowest flags, none of them an -O level, that make B print what A prints, and gives
/// each suspect its share. Drops a suspect that turns out to play no part in B. False if there are
/// no such flags.
bool find_fix(Session& session, CodeView& code, Suspects& suspects);

/// Whether the fixes, or the agreement, still hold when they reach every source.
bool holds_everywhere(Session& session, const Suspects& suspects,
                      const std::optional<Agreement>& agreement);

/// The fewest flags for the two sides with which they agree.
std::optional<Agreement> find_agreement(Session& session, CodeView& code, const Suspects& suspects);

/// Gives each suspect the first edit of its lines that works, if one does.
void find_patches(Session& session, Mirrors& mirrors, Suspects& suspects);

}  // namespace fpmatrix::explain
