#pragma once

#include "driver/attribute/program/explanation.hpp"
#include "support/json.hpp"

namespace fpmatrix::explain {

Json outputs_json(const Outputs& outputs);

/// As schemas/explain.schema.json describes it.
Json explanation_json(const Explanation& explanation);

}  // namespace fpmatrix::explain
