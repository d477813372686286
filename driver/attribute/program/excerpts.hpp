#pragma once

#include "driver/attribute/program/explanation.hpp"

namespace fpmatrix::explain {

/// Returns the source around each line that the answer names. A short file is given whole.
std::vector<SourceExcerpt> excerpts_for(const Explanation& answer, const fs::path& folder);

}  // namespace fpmatrix::explain
