#pragma once

#include "driver/attribute/program/common.hpp"
#include "driver/attribute/program/suspect.hpp"

// A line such as `y = a * x` leaves its arithmetic to a library's templates, which pinning cannot
// reach. Its values can be reached: one build saves them, and the other takes them over.
namespace fpmatrix::explain {

/// The line, followed by a call that offers what it assigns or returns for exchange. Nothing
/// unless it is one whole assignment, declaration or return.
std::optional<std::string> with_exchange(const std::string& line, std::size_t id);

/// Gives the suspect the fewest lines that compute other values from the same operands, and that
/// bring the output back when they are given the strict build's values.
void exchange_values(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
                     Suspect& suspect);

}  // namespace fpmatrix::explain
