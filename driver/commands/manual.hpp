#pragma once

#include <vector>

#include "driver/commands/command_line.hpp"

namespace fpmatrix::commands {

std::string man_page(const std::vector<Subcommand>& commands);
std::string bash_completion(const std::vector<Subcommand>& commands);
std::string zsh_completion(const std::vector<Subcommand>& commands);

}  // namespace fpmatrix::commands
