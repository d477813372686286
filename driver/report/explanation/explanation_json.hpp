#pragma once

#include "driver/attribute/program/explanation.hpp"
#include "support/json.hpp"

namespace fpmatrix::explain {

Json difference_json(const program::OutputDifference& one);

Json outputs_json(const Outputs& outputs);
/// Works like outputs_json, and adds the outputs that differ most.
Json ranked_outputs_json(const Outputs& outputs);

/// Returns the JSON that schemas/explain.schema.json describes.
Json explanation_json(const Explanation& explanation);

}  // namespace fpmatrix::explain
