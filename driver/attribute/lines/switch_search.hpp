#pragma once

#include "driver/attribute/lines/part_search.hpp"
#include "driver/attribute/program/common.hpp"
#include "driver/attribute/program/partial_answer.hpp"

namespace fpmatrix::explain {

/// Two builds, one with a mechanism and one without, and the sources that matter.
struct BuildPair {
  Recipe loose;
  Recipe strict;
  Subset sources;
};

/// Finds the suspect's functions and lines by switching the instructions of its mechanism, and
/// marks it settled. Returns false if that does not turn the loose build's output into the strict
/// one's; the suspect's notes then say why.
bool search_by_switches(ProgramExperiments& experiments, CodeView& code,
                        EditedSources& edited_sources, const BuildPair& pair, Suspect& suspect,
                        PartialAnswer& proved);

}  // namespace fpmatrix::explain
