#pragma once

#include "driver/check/subject.hpp"

namespace fpmatrix::check {

/// Returns whether the outputs contain an unmasked number or the digest of a binary file.
bool holds_results(const RecordedOutputs& outputs);

/// Returns notes on the weaknesses of a baseline of this build: masked lines, too few digits, noise
/// and large outputs.
Strings advice_on_recording(const ObservedBuild& seen, const Budget& budget);
/// Returns notes if the moves may exceed the budget only because too few digits are printed, or
/// because ULPs are counted in the wrong precision.
Strings advice_on_moves(const Moves& moves, const Budget& budget);

bool has_masks(const RecordedOutputs& outputs);
/// Returns notes on what the record leaves unchecked, and a new recording would cover.
Strings advice_on_coverage(const Record& then, const ObservedBuild& now);

}  // namespace fpmatrix::check
