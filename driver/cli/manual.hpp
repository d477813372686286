#pragma once

#include <vector>

#include "driver/cli/command_line.hpp"

namespace fpmatrix::cli {

std::string man_page(const std::vector<Subcommand>& commands);
std::string bash_completion(const std::vector<Subcommand>& commands);
std::string zsh_completion(const std::vector<Subcommand>& commands);

}  // namespace fpmatrix::cli
