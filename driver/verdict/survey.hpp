#pragma once

#include "driver/verdict/trial.hpp"

namespace fpmatrix::verdict {

/// The measurements of a verdict, with nothing decided yet.
Verdict survey(const Trial& trial);

/// Reorders `values`. 0 if there are none.
double median_of(std::vector<double>& values);

}  // namespace fpmatrix::verdict
