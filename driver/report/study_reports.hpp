#pragma once

#include "driver/support/files.hpp"
#include "driver/support/json.hpp"

namespace fpmatrix::report {

/// Writes the reports beside a study's results, unless those there are already of these results.
/// Returns the lines that say where they are.
std::string write_study_reports(Json document, const fs::path& folder, int jobs);

}  // namespace fpmatrix::report
