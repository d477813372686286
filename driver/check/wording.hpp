#pragma once

#include <string>

#include "driver/check/outcome.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::check {

/// Returns a summary, such as "2 results moved" or "5 numbers, as recorded".
std::string headline(const CheckOutcome& outcome);
/// Returns a description, such as "flags changed (confirmed as a cause): added -ffast-math".
std::string change_text(const InputChange& change);
/// Returns the full terminal text for one build.
std::string outcome_text(const CheckOutcome& outcome, const Painter& paint);

}  // namespace fpmatrix::check
