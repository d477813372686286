#pragma once

#include <optional>

#include "driver/intervene/source/pin/pin.hpp"

namespace fpmatrix::pin {

/// Splits the text into lines, each of which keeps its line break.
Strings lines_of(std::string_view text);

/// Returns the patch that makes these edits. Its paths are relative to `base` where they can be.
Patch patch_of_lines(const EditedLines& edits, const std::string& summary, const fs::path& base);

/// Returns all the edits as one, or nothing if two of them change the same line.
std::optional<EditedLines> merged_edits(const std::vector<EditedLines>& edits);

}  // namespace fpmatrix::pin
