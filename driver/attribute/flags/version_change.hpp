#pragma once

#include "driver/attribute/program/suspect.hpp"

namespace fpmatrix::explain {

/// If A and B use two versions of one compiler, returns a sentence that names the default or the
/// pass whose change is behind the suspect. Otherwise, or if none is found, it is empty.
std::string version_change(ProgramExperiments& experiments, CodeView& code, const Suspect& suspect);

}  // namespace fpmatrix::explain
