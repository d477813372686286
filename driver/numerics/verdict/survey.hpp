#pragma once

#include "driver/numerics/verdict/trial.hpp"

namespace fpmatrix::verdict {

/// The measurements of a verdict, with nothing decided yet.
Verdict survey(const ResultUnderTest& trial);

/// Reorders `values`. 0 if there are none.
double median_of(std::vector<double>& values);

}  // namespace fpmatrix::verdict
