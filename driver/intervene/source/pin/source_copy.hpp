#pragma once

#include <map>
#include <string>

#include "driver/intervene/source/pin/program.hpp"

namespace fpmatrix::pin {

/// Copies the user's files to their absolute paths under `folder`, with `texts` in place of some.
/// `preambles` has, for each unit, the text that goes ahead of its source.
SourceCopy write_source_copy(const ScannedProgram& program, const fs::path& folder,
                             const std::map<fs::path, std::string>& texts,
                             const Strings& preambles);

}  // namespace fpmatrix::pin
