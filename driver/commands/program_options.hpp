#pragma once

#include <vector>

#include "driver/commands/command_line.hpp"
#include "driver/subject/program/comparison.hpp"
#include "driver/subject/project/project.hpp"

namespace fpmatrix::commands {

Option budget_option(double& seconds);

/// The options of every command that builds and runs a user's program.
struct ProgramOptions {
  project::ProjectRequest project;  ///< But for its inputs.
  Strings include_folders;
  Strings defines;
  Strings dialects;
  Strings library_folders;
  Strings libraries;
  std::string standard_input;
  Strings data;
  Strings output_files;
  program::ComparisonOptions comparison_options;
  double timeout = 0;
  std::string launcher;
  std::string compiler_launcher;

  /// They point into this object.
  std::vector<Option> options();
  /// As they would be typed, but for the timeout and the launchers.
  [[nodiscard]] Strings words() const;
  /// Throws Error for options that do not go with the inputs.
  [[nodiscard]] bool names_project(const Strings& inputs) const;

  /// A project's generated files go under `scratch`, and no run gets a copy of the folder
  /// `results`. Throws Error for what cannot be used.
  [[nodiscard]] program::Program program(const Strings& inputs, const Context& context,
                                         const fs::path& scratch,
                                         const fs::path& results = {}) const;
};

}  // namespace fpmatrix::commands
