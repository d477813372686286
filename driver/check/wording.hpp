#pragma once

#include <string>

#include "driver/check/outcome.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::check {

/// "2 results moved", "5 numbers, as recorded".
std::string headline(const CheckOutcome& outcome);
/// "flags changed (confirmed as a cause): added -ffast-math".
std::string change_text(const InputChange& change);
/// All that is known of one build, for the terminal.
std::string outcome_text(const CheckOutcome& outcome, const Painter& paint);

}  // namespace fpmatrix::check
