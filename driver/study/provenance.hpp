#pragma once

#include "driver/study/setup.hpp"

namespace fpmatrix::study {

/// Notes in the document whether it is a shard or a merge, and how to finish pending findings.
void add_provenance(Json& document, const StudyRequest& request, const StudySetup& setup);

}  // namespace fpmatrix::study
