#pragma once

#include <map>

#include "driver/subject/project/commands.hpp"

namespace fpmatrix::project {

/// Which command makes which file of a build.
class Graph {
 public:
  /// In the order that they run. Commands of other tools are passed over.
  explicit Graph(const std::vector<Invocation>& invocations);

  [[nodiscard]] std::vector<fs::path> executables() const;
  /// Objects and libraries too.
  [[nodiscard]] std::vector<fs::path> outputs() const;
  [[nodiscard]] std::vector<fs::path> objects() const;

  /// Gives the program the sources and links that lead to the executable, and no others.
  void describe(const fs::path& executable, program::Program& program) const;

 private:
  friend class Walk;

  void add(Action action);
  [[nodiscard]] const Action* maker_of(const fs::path& file) const;

  std::map<fs::path, Action> makers_;  ///< By output, with links resolved.
  std::vector<fs::path> order_;
};

/// The executable that the name or path stands for, or with no name the only one.
/// Throws Error, with those that there are, if that is not one.
fs::path choose_executable(const std::vector<fs::path>& executables, const std::string& name,
                           const fs::path& folder);

}  // namespace fpmatrix::project
