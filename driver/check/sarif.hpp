#pragma once

#include <string>

#include "driver/check/outcome.hpp"

namespace fpmatrix::check {

/// Returns the report as SARIF 2.1.0. A confirmed line is an error, and a suspected line is a
/// warning. If a build moved and has no confirmed line, the error points to the baseline file.
/// Paths are relative to checkout_top().
std::string sarif_text(const Report& report);

}  // namespace fpmatrix::check
