#pragma once

#include <map>
#include <set>

#include "driver/subject/program/program.hpp"

namespace fpmatrix::program {

/// The user's files that each run gets a copy of.
struct DataFiles {
  /// The file to copy for each absolute path. Empty for a folder.
  std::map<fs::path, fs::path> paths;
  std::set<fs::path> named;  ///< The paths that the user or the sources name.
  bool complete = true;      ///< False if some of the user's folder was left out.
};

/// These two return the strings that could be paths, absolute or relative to `program.folder`.
Strings names_in_arguments(const Program& program);
Strings names_in_sources(const Program& program);

/// Returns the files that the arguments, the sources' strings and `program.data` name. It adds as
/// much of the rest of the user's folder as is cheap to copy, the top levels first.
DataFiles find_data_files(const Program& program);

/// A scratch tree that holds copies of the data under their own absolute paths, so that relative
/// paths keep their meaning. It uses copies because links would let a program write to the user's
/// files.
class RunFolder {
 public:
  RunFolder(fs::path root, const DataFiles& data);

  /// Undoes whatever the last run did.
  void reset();
  /// Returns the path of the copy of `original`, which must be absolute.
  [[nodiscard]] fs::path copy_of(const fs::path& original) const;
  /// Returns whether the last run created or changed this copy.
  [[nodiscard]] bool was_written(const fs::path& copy) const;
  [[nodiscard]] const fs::path& root() const { return root_; }

 private:
  fs::path root_;
  std::map<fs::path, fs::path> originals_;  ///< The original of each copy. Empty for a folder.
};

}  // namespace fpmatrix::program
