#pragma once

#include "driver/attribute/program/common.hpp"
#include "driver/attribute/program/suspect.hpp"

// An OpenMP reduction changes no instruction of its loop, only the order of the terms.
namespace fpmatrix::explain {

/// Marks the suspect settled if its builds agree once the directives of some reductions are
/// removed.
void try_serial_reductions(ProgramExperiments& experiments, CodeView& code,
                           EditedSources& edited_sources, Suspect& suspect);

/// Returns a note that names the program's reductions, if it has any, as a possible cause of
/// results that move between runs.
Strings notes_on_reductions(ProgramExperiments& experiments, CodeView& code);

}  // namespace fpmatrix::explain
