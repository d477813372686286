#pragma once

#include "driver/attribute/program/suspect.hpp"

namespace fpmatrix::explain {

/// Finds out what the suspect's flags do if no table knows them, by compiling code in which each
/// mechanism would show. A flag that turns one on or off then counts as its switch.
void probe_unknown_flags(ProgramExperiments& experiments, Suspect& suspect);

}  // namespace fpmatrix::explain
