#pragma once

#include <string>

#include "driver/attribute/program/explanation.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::explain {

/// Returns the explanation as text in the style of a compiler diagnostic. `can_resume` is true for
/// a command that takes -o.
std::string render_text(const Explanation& explanation, const Painter& paint,
                        bool can_resume = false);

}  // namespace fpmatrix::explain
