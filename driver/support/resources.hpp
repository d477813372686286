#pragma once

#include <optional>
#include <string>

#include "driver/support/files.hpp"

namespace fpmatrix {

/// A file or folder that ships with fpmatrix, such as "variants/axes.json".
fs::path resource_path(const fs::path& relative);
/// One of the programs built beside the driver, if this build has it.
std::optional<fs::path> find_helper(const std::string& name);
/// A program on PATH, in the CUDA Toolkit, or in the private Python environment.
std::optional<fs::path> find_tool(const std::string& name);

}  // namespace fpmatrix
