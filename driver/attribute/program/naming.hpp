#pragma once

#include "driver/attribute/program/suspect.hpp"

// Names a suspect's mechanism from the evidence in the code.
namespace fpmatrix::explain {

/// Sets the mechanism from the evidence in the code, on the confirmed lines where there are some.
/// Once the search for lines is over, evidence from elsewhere counts only with a reversal.
void name_mechanism(ProgramExperiments& experiments, CodeView& code, Suspect& suspect,
                    bool are_lines_final = false);

/// Returns whether the suspect's two builds agree once neither may use the mechanism.
bool vanishes_without(ProgramExperiments& experiments, CodeView& code, const Suspect& suspect,
                      const std::string& mechanism);

}  // namespace fpmatrix::explain
