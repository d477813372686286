#pragma once

#include "driver/check/input_scanner.hpp"
#include "driver/subject/program/comparison.hpp"

namespace fpmatrix::check {

/// Replaces each date on the line with a mask.
std::string without_dates(std::string_view line);
/// Replaces today's date, with any time of day after it, with one mask. Any other date is a result.
program::Run without_todays_date(const program::Run& run);
/// Masks the dates that the same line of `model` does not have, for a run with a scripted clock.
program::Run with_dates_masked_as(program::Run run, const program::Run& model);

/// Returns a run's streams as a baseline stores them: without ignored lines, and with masks at the
/// `masked` places.
RecordedOutputs outputs_of(const program::Comparison& run, const program::Places& masked,
                           const InputScanner& scanner);

/// Removes the lines that match an `--ignore` pattern, with their tolerances.
void drop_ignored(Record& record, const program::ComparisonOptions& comparison_options);

}  // namespace fpmatrix::check
