#pragma once

#include "driver/attribute/program/common.hpp"
#include "driver/attribute/program/partial_answer.hpp"

namespace fpmatrix::explain {

/// Finds each suspect's lines: by switching instructions where its mechanism has some, in a large
/// program by switching functions, and otherwise by pinning. True if that makes A and B agree.
bool confirm_lines(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
                   Suspects& suspects, PartialAnswer& proved);

/// Fills in the cause's files, lines and instruction diff. Without confirmed lines, it narrows to
/// files by mixing objects, and suspects the lines there that show the mechanism.
void report_lines(ProgramExperiments& experiments, CodeView& code, Suspect& suspect);

}  // namespace fpmatrix::explain
