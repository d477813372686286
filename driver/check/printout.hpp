#pragma once

#include "driver/check/input_scanner.hpp"
#include "driver/subject/program/comparison.hpp"

namespace fpmatrix::check {

/// Replaces each date with a mask. Repeated runs would not reveal a date as noise, because it stays
/// the same during one recording.
program::Run without_dates(program::Run run);

/// Returns a run's streams as a baseline stores them: without ignored lines, and with masks at the
/// `masked` places. `names` has one name for each stream.
RecordedOutputs outputs_of(const program::Comparison& run, const Strings& names,
                           const program::Places& masked, const InputScanner& scanner);

/// Removes the lines that match an `--ignore` pattern.
void drop_ignored(RecordedOutputs& outputs, const program::ComparisonOptions& comparison_options);

}  // namespace fpmatrix::check
