#pragma once

#include "driver/explain/mirrors.hpp"
#include "driver/explain/suspect.hpp"

namespace fpmatrix::explain {

/// Finds each suspect's lines by pinning them. True if, all pinned at once, they make A and B
/// agree.
bool confirm_lines(Session& session, CodeView& code, Mirrors& mirrors, Suspects& suspects);

/// Fills in the cause's files, lines and instruction diff. Without confirmed lines, it narrows to
/// files by mixing objects, and suspects the lines there that show the mechanism.
void report_lines(Session& session, CodeView& code, Suspect& suspect);

}  // namespace fpmatrix::explain
