#pragma once

#include <vector>

#include "driver/commands/command_line.hpp"

namespace fpmatrix::commands {

Subcommand study_command();
Subcommand explain_command();
Subcommand diff_command();
Subcommand report_command();
Subcommand compare_command();
Subcommand order_command();
Subcommand find_input_command();
Subcommand check_command();
Subcommand doctor_command();

inline std::vector<Subcommand> subcommands() {
  return {
      study_command(), explain_command(),    diff_command(),  report_command(), compare_command(),
      order_command(), find_input_command(), check_command(), doctor_command(),
  };
}

}  // namespace fpmatrix::commands
