#pragma once

#include <set>

#include "support/files.hpp"

// Ninja rebuilds only if an input is newer than its output. `mv`, `cp -p`, rsync and tar can
// replace an input with an older file, so a builder's folder records the dates of its inputs.
namespace fpmatrix::build {

/// Records the inputs of a build, and the folders in which it searched for headers.
void note_input_dates(const fs::path& folder, const std::set<fs::path>& inputs,
                      const std::set<fs::path>& searched);

/// Makes Ninja rebuild everything after a change that it would miss: an older file, a link that
/// leads elsewhere, or a new header.
void forget_builds_of_replaced_inputs(const fs::path& folder);

}  // namespace fpmatrix::build
