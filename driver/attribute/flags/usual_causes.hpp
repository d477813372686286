#pragma once

#include "driver/attribute/program/suspect.hpp"

// In a large program every experiment on a flag costs a build, and a search through all that
// differs between A and B takes dozens. Nearly always the causes are among a few usual ones.
namespace fpmatrix::explain {

struct UsualCauses {
  Suspects suspects;  ///< Each has its part of the fix.
  WholeFix fix;
};

/// Tries the flags that usually start each mechanism that the code shows, and then undoes in B
/// those that moved the output. Returns nothing unless that gives A's output, which proves that no
/// cause is missing.
std::optional<UsualCauses> find_usual_causes(ProgramExperiments& experiments, CodeView& code,
                                             const std::function<void(Suspect&)>& on_found);

}  // namespace fpmatrix::explain
