#pragma once

#include <map>

#include "driver/subject/project/commands.hpp"

namespace fpmatrix::project {

/// For each shared library that may be opened at run time, the paths at which it is found.
using Plugins = std::map<fs::path, std::vector<fs::path>>;

/// Records which command makes each file of a build.
class Graph {
 public:
  /// Takes the commands in the order that they run. It ignores all but compilers and ar.
  explicit Graph(const std::vector<Invocation>& invocations);

  [[nodiscard]] std::vector<fs::path> executables() const;
  [[nodiscard]] std::vector<fs::path> shared_libraries() const;
  /// Returns all outputs: executables, libraries and objects.
  [[nodiscard]] std::vector<fs::path> outputs() const;
  [[nodiscard]] std::vector<fs::path> objects() const;

  /// Adds to the program the sources and links that the executable and the plugins need, and no
  /// others. There need not be an executable.
  void describe(const fs::path& executable, program::Program& program,
                const Plugins& plugins = {}) const;

 private:
  friend class LinkTracer;

  void add(Action action);
  [[nodiscard]] const Action* maker_of(const fs::path& file) const;

  /// The action for each output, with symbolic links resolved.
  std::map<fs::path, Action> makers_;
  std::vector<fs::path> order_;
};

/// Returns the executable with this name or path, or the only one if `name` is empty.
/// Throws Error, which names the candidates, unless exactly one matches.
fs::path choose_executable(const std::vector<fs::path>& executables, const std::string& name,
                           const fs::path& folder);

}  // namespace fpmatrix::project
