#pragma once

#include <string>

#include "support/json.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::report {

/// Returns a one-screen summary of the `machines` of a results.json.
std::string terminal_machines(const Json& machines, const Painter& paint);

}  // namespace fpmatrix::report
