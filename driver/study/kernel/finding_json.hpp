#pragma once

#include "driver/study/kernel/kernel_case.hpp"
#include "driver/study/request.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// Fills in `findings` (worst first), `static_findings` and `diffs`. The document must already have
/// its `cases`.
void add_findings(Json& document, const std::vector<KernelCase>& studies,
                  const StudyRequest& request);

}  // namespace fpmatrix::study
