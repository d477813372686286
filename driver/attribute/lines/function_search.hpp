#pragma once

#include "driver/attribute/lines/switch_search.hpp"

namespace fpmatrix::explain {

/// For a mechanism that has no instruction of its own, such as reassociation. Finds the functions
/// that matter by switching between the two builds' code for each, and then pins lines inside
/// those alone. False if the two builds' functions do not mix; the suspect's notes then say why.
bool search_by_functions(ProgramExperiments& experiments, CodeView& code,
                         EditedSources& edited_sources, const BuildPair& pair, Suspect& suspect,
                         PartialAnswer& proved);

}  // namespace fpmatrix::explain
