#pragma once

#include "driver/attribute/program/common.hpp"
#include "driver/attribute/program/suspect.hpp"

// An OpenMP reduction changes no instruction of its loop, only the order of the terms.
namespace fpmatrix::explain {

/// Settles the suspect if its builds agree once some reductions lose their directives.
void try_serial_reductions(ProgramExperiments& experiments, CodeView& code,
                           EditedSources& edited_sources, Suspect& suspect);

/// Points to the program's reductions, if it has some, as a reason for results that move.
Strings notes_on_reductions(ProgramExperiments& experiments, CodeView& code);

}  // namespace fpmatrix::explain
