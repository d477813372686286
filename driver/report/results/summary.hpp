#pragma once

#include "support/json.hpp"

namespace fpmatrix::results {

/// Computes the document's `summary` from its other keys.
Json summarise(const Json& document);

}  // namespace fpmatrix::results
