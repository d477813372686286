#pragma once

#include <map>

#include "driver/build/builder.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::program {

using Variables = std::map<std::string, std::string>;

/// What is particular to the runs of one side.
struct Launch {
  Variables variables;
  Strings launcher;     ///< If not empty, it replaces the program's.
  std::string command;  ///< If not empty, it is the shell command to run, and nothing is built.

  bool operator==(const Launch&) const = default;
};

/// Removes the leading words of the form NAME=value, and returns them.
Variables take_assignments(Strings& words);
Strings assignments_of(const Variables& variables);
/// Splits the leading assignments off a shell command, unless they need the shell or apply to only
/// a part of it. Throws Error if no command is left.
Launch parse_command(const std::string& text);
/// Returns the variables that a compiler or a build script may read. The others are known to be
/// read only by the libraries of a running program.
Variables read_by_builds(Variables variables);
build::Step with_variables(build::Step step, const Variables& variables);
/// Returns the words of the launch that could be paths.
Strings paths_named_by(const Launch& launch);

/// All that a run starts from. If that is more than an executable, it is kept in a file that is
/// named by its content. The file then stands for the executable, in every cache too.
struct Runnable {
  fs::path executable;  ///< Empty if the command runs something that is not built.
  /// The libraries that are opened at run time, by the path at which the program finds them.
  std::map<fs::path, fs::path> plugins;
  Launch launch;

  /// Returns the file that stands for it. `folder` must hold the executable and the plugins.
  [[nodiscard]] fs::path save(const fs::path& folder) const;
  static Runnable read(const fs::path& file);
};

}  // namespace fpmatrix::program
