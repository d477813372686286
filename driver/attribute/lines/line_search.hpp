#pragma once

#include "driver/attribute/program/common.hpp"
#include "driver/attribute/program/partial_answer.hpp"

namespace fpmatrix::explain {

/// Finds each suspect's lines. It switches instructions if the mechanism has some of its own,
/// switches functions in a large program, and otherwise pins lines. Returns true if that makes A
/// and B agree.
bool confirm_lines(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
                   Suspects& suspects, PartialAnswer& proved);

/// Fills in the cause's files, lines and instruction diff. If no line is confirmed, it finds the
/// files by mixing objects, and lists as suspected the lines in them that show the mechanism.
void report_lines(ProgramExperiments& experiments, CodeView& code, Suspect& suspect);

}  // namespace fpmatrix::explain
