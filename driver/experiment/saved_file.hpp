#pragma once

#include "support/error.hpp"
#include "support/files.hpp"

namespace fpmatrix::experiment {

/// Returns the path of a file that a saved study names. Throws Error if it is not there.
inline fs::path saved_file(const fs::path& work, const std::string& name) {
  if (fs::exists(work / name)) return work / name;
  throw Error("{} is missing: copy all of the folder, or build the study again",
              (work / name).string());
}

}  // namespace fpmatrix::experiment
