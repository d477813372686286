#pragma once

#include "driver/study/case_study.hpp"
#include "driver/study/request.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// Fills `findings` (the worst first), `static_findings` and `diffs`. `cases` must be filled.
void add_findings(Json& document, const std::vector<CaseStudy>& studies, const Request& request);

}  // namespace fpmatrix::study
