#pragma once

#include "driver/explain/mirrors.hpp"
#include "driver/explain/proved_so_far.hpp"

namespace fpmatrix::explain {

/// Finds each suspect's lines: by switching instructions where its mechanism has some, in a large
/// program by switching functions, and otherwise by pinning. True if that makes A and B agree.
bool confirm_lines(Session& session, CodeView& code, Mirrors& mirrors, Suspects& suspects,
                   ProvedSoFar& proved);

/// Fills in the cause's files, lines and instruction diff. Without confirmed lines, it narrows to
/// files by mixing objects, and suspects the lines there that show the mechanism.
void report_lines(Session& session, CodeView& code, Suspect& suspect);

}  // namespace fpmatrix::explain
