#pragma once

#include <vector>

#include "driver/commands/command_line.hpp"
#include "driver/subject/program/comparison.hpp"
#include "driver/subject/project/project.hpp"

namespace fpmatrix::commands {

Option budget_option(double& seconds);

/// The options of every command that builds and runs a user's program.
struct ProgramOptions {
  project::ProjectRequest project;  ///< Its `inputs` are not set here.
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

  /// Returns the options. They point into this object.
  std::vector<Option> options();
  /// Returns the options as command-line words, without the timeout and the launchers.
  [[nodiscard]] Strings words() const;
  /// Returns whether the inputs and options name a project. Throws Error if they conflict.
  [[nodiscard]] bool names_project(const Strings& inputs) const;

  [[nodiscard]] Strings compile_flags() const;
  [[nodiscard]] Strings link_flags() const;
  /// Returns how the program is run, with nothing to build.
  [[nodiscard]] program::Program program_without_sources(const Context& context,
                                                         const fs::path& results) const;
  /// Reads the program that `inputs` name. A project's generated files go under `scratch`. The
  /// folder `results` is never copied for a run. Throws Error for invalid inputs or options.
  [[nodiscard]] program::Program program(const Strings& inputs, const Context& context,
                                         const fs::path& scratch,
                                         const fs::path& results = {}) const;
};

}  // namespace fpmatrix::commands
