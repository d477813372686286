#pragma once

// Where an installation, a wheel or a build tree keeps the programs and libraries that it brings.

#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace fpmatrix {

/// Returns the folder that holds bin/fpmatrix. For a wheel, this is its Python environment.
fs::path install_prefix();

/// Returns the folder into which `cmake --install` copies what fpmatrix needs. It has a bin/ and a
/// lib/.
fs::path bundle_prefix();

/// Returns the folders whose bin/ and lib/ may hold what came with fpmatrix. They need not exist.
std::vector<fs::path> own_prefixes();

/// Returns the entries of a folder whose names start with `start`, sorted. A folder that cannot be
/// read has none.
std::vector<fs::path> entries_starting(const fs::path& folder, std::string_view start);

/// Returns the site-packages folders of own_prefixes().
std::vector<fs::path> own_python_packages();

/// Appends to PATH each of fpmatrix's own bin/ folders that has a build tool which PATH lacks.
/// CMake and the compilers look for each other there. Call it before any thread starts.
void add_own_tools_to_path();

}  // namespace fpmatrix
