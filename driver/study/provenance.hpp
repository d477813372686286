#pragma once

#include "driver/study/setting.hpp"

namespace fpmatrix::study {

/// Notes in the document whether it is a shard or a merge, and how to finish pending findings.
void add_provenance(Json& document, const Request& request, const Setting& setting);

}  // namespace fpmatrix::study
