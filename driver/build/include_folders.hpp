#pragma once

#include <set>

#include "support/files.hpp"
#include "support/text.hpp"

// A depfile lists the headers that a compiler found, but not the places where it looked first. A
// new header in one of those changes the build too.
namespace fpmatrix::build {

/// Returns the folders that a compile command and the environment add to the search for headers.
std::set<fs::path> include_folders(const Strings& command, const fs::path& working_folder);

/// Returns a text that changes if the folder gains or loses a header, or if its path leads
/// elsewhere. `names` are the parts of the paths of the files that were read. They tell which
/// subfolders matter, and which files without a header's extension.
std::string header_listing(const fs::path& folder, const std::set<std::string>& names);

}  // namespace fpmatrix::build
