#pragma once

#include <vector>

#include "driver/cli/command_line.hpp"

namespace fpmatrix::cli {

inline std::vector<Subcommand> subcommands() {
  return {};
}

}  // namespace fpmatrix::cli
