#pragma once

#include <vector>

#include "support/files.hpp"

namespace fpmatrix::project {

/// Copies a project's folder for its build command to run in, without the paths in `excluded`.
/// No link in the copy leads out of it: the target of such a link is copied in the link's place.
/// Objects and executables are dated long ago, so that the build makes them again.
/// Throws Error, before it copies anything, if the folder is too large.
void copy_folder(const fs::path& folder, const std::vector<fs::path>& excluded,
                 const fs::path& copy);

}  // namespace fpmatrix::project
