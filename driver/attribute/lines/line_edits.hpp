#pragma once

#include "driver/intervene/source/pin/pin.hpp"

namespace fpmatrix::explain {

/// Returns the file's lines without their line feeds. Index 0 is line 1.
Strings lines_of_file(const fs::path& file);

/// Returns a patch that replaces whole lines with these texts. Its paths are relative to `folder`.
pin::Patch replacing(const std::map<pin::Line, std::string>& texts, const std::string& summary,
                     const fs::path& folder);

}  // namespace fpmatrix::explain
