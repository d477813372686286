#pragma once

#include "driver/study/setup.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// Runs the plan over the request's kernels, and saves the results in its output folder.
/// With Stage::build_only there are none, and it returns null.
Json study_kernels(const StudyRequest& request, const StudySetup& setup);

}  // namespace fpmatrix::study
