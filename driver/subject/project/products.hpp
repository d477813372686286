#pragma once

#include "driver/subject/project/graph.hpp"

namespace fpmatrix::project {

/// Finds where a build left what it linked. It may have copied, installed or renamed it.
class Products {
 public:
  /// `folder` is a copy that copy_folder made, and in which the build has then run.
  Products(const Graph& graph, const fs::path& folder);

  [[nodiscard]] const Plugins& libraries() const { return libraries_; }
  /// Returns the other paths at which the executable is found.
  [[nodiscard]] std::vector<fs::path> copies_of(const fs::path& executable) const;
  /// Returns the names of new libraries that cannot be traced to any link command.
  [[nodiscard]] const Strings& names_of_unknown_libraries() const { return unknown_; }

 private:
  Plugins libraries_;
  Plugins executables_;
  Strings unknown_;
};

}  // namespace fpmatrix::project
