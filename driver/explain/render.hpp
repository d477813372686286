#pragma once

#include <string>

#include "driver/explain/explanation.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::explain {

/// In the manner of a compiler's diagnostic.
std::string render_text(const Explanation& explanation, const Painter& paint);

}  // namespace fpmatrix::explain
