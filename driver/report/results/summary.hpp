#pragma once

#include "support/json.hpp"

namespace fpmatrix::results {

/// The headline answers, worked out from the rest of the document.
Json summarise(const Json& document);

}  // namespace fpmatrix::results
