#pragma once

#include "driver/attribute/program/explain.hpp"
#include "driver/commands/program_options.hpp"

namespace fpmatrix::commands {

/// The options that say what A and B are. Each array holds A's, and then B's.
struct SideOptions {
  std::array<std::string, 2> builds;
  std::array<std::string, 2> commands;
  std::array<std::string, 2> launchers;
};

/// Reads the program and its two sides. A project's generated files go under `scratch`, and the
/// folder `results` is never copied for a run. Throws Error for options that do not go together.
explain::ExplainRequest request_for(const SideOptions& sides, const ProgramOptions& options,
                                    const Strings& inputs, const Context& context,
                                    const fs::path& scratch, const fs::path& results);

}  // namespace fpmatrix::commands
