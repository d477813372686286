#pragma once

#include "driver/check/input_scanner.hpp"
#include "driver/subject/program/comparison.hpp"

namespace fpmatrix::check {

/// With a mask for each date. They do not move between the runs of one recording.
program::Run without_dates(program::Run run);

/// A run's streams as a baseline holds them: without ignored lines, and with masks at `masked`.
/// `names` has one for each stream.
RecordedOutputs outputs_of(const program::Comparison& run, const Strings& names,
                           const program::Places& masked, const InputScanner& scanner);

/// Leaves out the lines that the leniency ignores.
void drop_ignored(RecordedOutputs& outputs, const program::ComparisonOptions& comparison_options);

}  // namespace fpmatrix::check
