#pragma once

#include <string>

#include "support/json.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::report {

/// Returns a one-screen summary of a results.json.
std::string terminal_summary(const Json& document, const Painter& paint);

}  // namespace fpmatrix::report
