#pragma once

#include "driver/attribute/experiment.hpp"

namespace fpmatrix::attribute {

/// Returns the untried builds that attribute_case may request if `variants` differ from the
/// baseline. These are each variant's whole undo path, and every part of a variant that has at most
/// `most_choices` choices. The next step depends on a build's code, so the caller makes these
/// builds and calls again, until none is left.
std::set<Configuration> likely_experiments(const CaseObservations& subject,
                                           const std::vector<Configuration>& variants,
                                           int most_choices);

/// Works like likely_experiments, for variants with too many choices to build every part. It runs
/// attribute_case on their code instead of their results, which only predicts what to build.
std::set<Configuration> likely_experiments_from_code(const CaseObservations& subject,
                                                     const std::vector<Configuration>& variants,
                                                     int most_choices);

}  // namespace fpmatrix::attribute
