#pragma once

#include "support/json.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::report {

/// Returns the lines that lead the summary of a program's study: which flags to ship, and under
/// which the program fails. It is empty for kernels.
std::string terminal_recommendation(const Json& document, const Painter& paint);

}  // namespace fpmatrix::report
