#pragma once

#include <string>

#include "support/json.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::report {

/// A screenful about a results.json.
std::string terminal_summary(const Json& document, const Painter& paint);

}  // namespace fpmatrix::report
