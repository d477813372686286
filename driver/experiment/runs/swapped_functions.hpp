#pragma once

#include "driver/experiment/runs/loaded_code.hpp"

namespace fpmatrix::experiment {

struct SwappedFunction {
  std::string symbol;
  LoadedFile own;    ///< The library that the run takes it from.
  LoadedFile other;  ///< The library that it is to come from instead.
};

/// Returns the options with which a run takes these functions from a private copy of their other
/// libraries. The copies see `variables` as they load; a variable with no value is unset. Throws
/// Error if the library that redirects the calls does not build.
program::RunOptions with_swapped_functions(
    const ProgramBuilds& builds, const std::vector<SwappedFunction>& functions,
    const std::map<std::string, std::optional<std::string>>& variables);

}  // namespace fpmatrix::experiment
