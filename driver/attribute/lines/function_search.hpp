#pragma once

#include "driver/attribute/lines/switch_search.hpp"

namespace fpmatrix::explain {

/// Finds the lines of a mechanism that has no instruction of its own, such as reassociation. It
/// first finds the functions that matter, by switching each between the two builds' code, and then
/// pins lines in those alone. Returns false if the two builds' functions do not mix; the suspect's
/// notes then say why.
bool search_by_functions(ProgramExperiments& experiments, CodeView& code,
                         EditedSources& edited_sources, const BuildPair& pair, Suspect& suspect,
                         PartialAnswer& proved);

}  // namespace fpmatrix::explain
