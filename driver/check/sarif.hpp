#pragma once

#include <string>

#include "driver/check/outcome.hpp"

namespace fpmatrix::check {

/// SARIF 2.1.0. A confirmed line is an error and a suspected one a warning; a build that moved and
/// has no confirmed line is an error at the baseline. Paths start at the top of the git checkout
/// that holds the current folder, or else at that folder.
std::string sarif_text(const Report& report);

}  // namespace fpmatrix::check
