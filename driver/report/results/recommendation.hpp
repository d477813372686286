#pragma once

#include "support/json.hpp"

namespace fpmatrix::results {

/// Returns the keys that the summary of a program's study has beside the usual ones: `failing`,
/// `fastest` if the variants were timed, and `agreement` if there are several compilers.
Json recommendation(const Json& document);

}  // namespace fpmatrix::results
