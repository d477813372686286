#pragma once

#include "support/files.hpp"
#include "support/json.hpp"

namespace fpmatrix::report {

/// Writes the reports beside a study's results, unless the existing reports are up to date. Returns
/// the lines that say where they are.
std::string write_study_reports(Json document, const fs::path& folder, int jobs);

}  // namespace fpmatrix::report
