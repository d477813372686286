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

/// Returns whether the file is an object, a library or an executable.
bool is_build_product(const fs::path& file);
/// Returns whether such a file in a copy was made after the copy.
bool is_new(const fs::path& product);

}  // namespace fpmatrix::project
