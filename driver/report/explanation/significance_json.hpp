#pragma once

#include "driver/attribute/significance/significance.hpp"
#include "support/json.hpp"

namespace fpmatrix::explain {

Json significance_json(const Significance& significance);
Json trace_json(const Divergence& trace);

}  // namespace fpmatrix::explain
