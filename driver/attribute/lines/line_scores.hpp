#pragma once

#include "driver/attribute/program/common.hpp"
#include "driver/attribute/program/suspect.hpp"

// Scores decide only which lines are tried first, and which are suspected.
namespace fpmatrix::explain {

/// A score is 0 if nothing in the line's code or text fits the suspect.
using Scores = std::map<pin::Line, int>;

Scores score_lines(ProgramBuilds& builds, CodeView& code, const Suspect& suspect,
                   const pin::Lines& lines, const Strings& mechanisms);
Scores score_pinnable_lines(ProgramBuilds& builds, CodeView& code, EditedSources& edited_sources,
                            const Suspect& suspect);
std::vector<pin::Line> best_first(const Scores& scores);

}  // namespace fpmatrix::explain
