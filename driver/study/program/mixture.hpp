#pragma once

#include "driver/experiment/program/program_experiments.hpp"
#include "support/interrupt.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// Finds the fewest sources that need further flags for B to print what A prints. Builds that
/// mixture, verifies it, and times it against both. Returns null if there is none.
Json strict_mixture(const experiment::ProgramPair& pair, const fs::path& scratch,
                    Deadline::Time deadline);

}  // namespace fpmatrix::study
