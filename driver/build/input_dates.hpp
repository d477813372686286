#pragma once

#include <set>

#include "support/files.hpp"

// Ninja rebuilds only if an input is newer than its output. `mv`, `cp -p`, rsync and tar can
// replace an input with an older file, so a builder's folder records the dates of its inputs.
namespace fpmatrix::build {

void note_input_dates(const fs::path& folder, const std::set<fs::path>& inputs);

/// Makes Ninja rebuild everything if a recorded input has changed in a way that Ninja would miss.
void forget_builds_of_replaced_inputs(const fs::path& folder);

}  // namespace fpmatrix::build
