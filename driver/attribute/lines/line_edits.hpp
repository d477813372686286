#pragma once

#include "driver/intervene/source/pin/pin.hpp"

namespace fpmatrix::explain {

/// Without their line feeds. The first is line 1.
Strings lines_of_file(const fs::path& file);

/// The patch that puts these texts in place of whole lines. Paths in it start from `folder`.
pin::Patch replacing(const std::map<pin::Line, std::string>& texts, const std::string& summary,
                     const fs::path& folder);

}  // namespace fpmatrix::explain
