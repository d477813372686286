#pragma once

#include "driver/check/subject.hpp"

namespace fpmatrix::check {

/// Whether there is a number that is not masked, or a binary file's digest.
bool holds_results(const RecordedOutputs& outputs);

/// What a baseline of this observation would not show.
Strings advice_on_recording(const ObservedBuild& seen, const Budget& budget);
/// Where the way that numbers are printed or counted may be why they are past the budget.
Strings advice_on_moves(const Moves& moves, const Budget& budget);

}  // namespace fpmatrix::check
