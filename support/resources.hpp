#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace fpmatrix {

/// A file or folder that ships with fpmatrix, such as "variants/axes.json".
fs::path resource_path(const fs::path& relative);
/// Changes when fpmatrix itself does, or any file in these folders that ship with it.
std::string edition_of_files(const std::vector<fs::path>& folders);

/// Where the programs and libraries that are built beside the driver lie.
fs::path helper_folder();
/// One of the programs built beside the driver, if this build has it.
std::optional<fs::path> find_helper(const std::string& name);
/// A program on PATH, in the CUDA Toolkit, or in the private Python environment.
std::optional<fs::path> find_tool(const std::string& name);

}  // namespace fpmatrix
