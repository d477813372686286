#pragma once

#include <vector>

#include "driver/cli/command_line.hpp"
#include "driver/program/comparison.hpp"
#include "driver/program/program.hpp"

namespace fpmatrix::cli {

/// The options of every command that builds and runs a user's program.
struct ProgramOptions {
  Strings include_folders;
  Strings defines;
  Strings library_folders;
  Strings libraries;
  std::string standard_input;
  Strings data;
  Strings output_files;
  program::Leniency leniency;
  double timeout = 0;
  std::string launcher;
  std::string compiler_launcher;

  /// They point into this object.
  std::vector<Option> options();
  /// As they would be typed, but for the timeout.
  [[nodiscard]] Strings words() const;
  /// Throws Error for what cannot be used.
  [[nodiscard]] program::Program program(const Strings& inputs, const Context& context) const;
};

}  // namespace fpmatrix::cli
