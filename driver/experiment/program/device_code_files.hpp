#pragma once

#include "driver/experiment/program/program_builds.hpp"

// Builds a CUDA program that loads its device code from files, and assembles those from PTX. The
// functions throw Error if a step fails.
namespace fpmatrix::experiment {

/// The PTX of some sources, by their index.
using DeviceCode = std::map<std::size_t, std::string>;
using Environment = std::map<std::string, std::string>;

Strings ptx_of(ProgramBuilds& builds, const Recipe& recipe, const Subset& sources);

/// Returns the recipe with its existing objects relinked, so that each of the sources loads its
/// device code from a file instead of registering the embedded code.
Recipe loading_device_code(ProgramBuilds& builds, Recipe recipe, const Subset& sources);

/// Returns the recipe with flags for assembling PTX that has grown by rewriting.
Recipe for_longer_ptx(const ProgramBuilds& builds, const Recipe& recipe);
/// Returns the variables that make such a recipe load each version of the device code. It runs
/// ptxas once for each distinct module, in parallel.
std::vector<Environment> device_code_variables(ProgramBuilds& builds, const Recipe& recipe,
                                               const std::vector<DeviceCode>& versions);

}  // namespace fpmatrix::experiment
