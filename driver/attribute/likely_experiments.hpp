#pragma once

#include "driver/attribute/experiment.hpp"

namespace fpmatrix::attribute {

/// The untried builds that attribution may ask for, should `variants` differ from the baseline:
/// each one's whole way back, and every part of one that has up to `most_choices`. What lies beyond
/// a build depends on its code, so the caller makes these and calls again, until none is left.
std::set<Configuration> likely_experiments(const CaseObservations& subject,
                                           const std::vector<Configuration>& variants,
                                           int most_choices);

/// As foresee, for variants with too many choices to build every part. It attributes their
/// arithmetic in place of their bits, which tells what to build and nothing more.
std::set<Configuration> likely_experiments_from_code(const CaseObservations& subject,
                                                     const std::vector<Configuration>& variants,
                                                     int most_choices);

}  // namespace fpmatrix::attribute
