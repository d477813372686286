#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace fpmatrix {

/// Returns the path of a file or folder that ships with fpmatrix, such as "variants/axes.json".
fs::path resource_path(const fs::path& relative);
/// Returns a digest that changes when fpmatrix, one of its helpers, or a file in these resource
/// folders is modified.
std::string digest_of_file_dates(const std::vector<fs::path>& folders);

/// Returns the folder of the helper programs and libraries that are built with the driver.
fs::path helper_folder();
/// Returns the path of a helper program, or nothing if this build of fpmatrix lacks it.
std::optional<fs::path> find_helper(const std::string& name);
/// Looks for a program on PATH, in the CUDA Toolkit, and then among those that came with fpmatrix.
std::optional<fs::path> find_tool(const std::string& name);

}  // namespace fpmatrix
