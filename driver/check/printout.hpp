#pragma once

#include "driver/check/survey.hpp"
#include "driver/program/comparison.hpp"

namespace fpmatrix::check {

/// With a mask for each date. They do not move between the runs of one recording.
program::Run without_dates(program::Run run);

/// A run's streams as a baseline holds them: without ignored lines, and with masks at `masked`.
/// `names` has one for each stream.
Outputs outputs_of(const program::Comparison& run, const Strings& names,
                   const program::Places& masked, const Survey& survey);

/// Leaves out the lines that the leniency ignores.
void drop_ignored(Outputs& outputs, const program::Leniency& leniency);

}  // namespace fpmatrix::check
