#pragma once

#include <string>

#include "driver/check/outcome.hpp"
#include "driver/support/terminal.hpp"

namespace fpmatrix::check {

/// "2 results moved", "5 numbers are the same".
std::string headline(const Outcome& outcome);
/// "flags changed: added -ffast-math (confirmed)".
std::string change_text(const Change& change);
/// All that is known of one build, for the terminal.
std::string outcome_text(const Outcome& outcome, const Painter& paint);

}  // namespace fpmatrix::check
