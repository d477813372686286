#pragma once

#include "driver/study/setup.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// Runs the plan over the request's kernels, saves the results in its output folder, and returns
/// them. Returns null with Stage::build_only, which has no results.
Json study_kernels(const StudyRequest& request, const StudySetup& setup);

}  // namespace fpmatrix::study
