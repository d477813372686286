#pragma once

#include <set>

#include "support/files.hpp"

// Ninja sees only that a file is newer than what was made of it. `mv`, `cp -p`, rsync and tar can
// put an older file in its place, so a builder's folder keeps the dates of the files that it read.
namespace fpmatrix::build {

void note_input_dates(const fs::path& folder, const std::set<fs::path>& inputs);

/// Has Ninja build everything again if a noted file has changed in a way that it would miss.
void forget_builds_of_replaced_inputs(const fs::path& folder);

}  // namespace fpmatrix::build
