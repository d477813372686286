#pragma once

#include "driver/numerics/verdict/result_under_test.hpp"

namespace fpmatrix::verdict {

/// Returns a verdict with its measurements filled in, and no kind or hypotheses decided.
Verdict survey(const ResultUnderTest& tested);

/// Returns the median, or 0 if there are no values. Reorders `values`.
double median_of(std::vector<double>& values);

}  // namespace fpmatrix::verdict
