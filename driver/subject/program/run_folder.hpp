#pragma once

#include <map>
#include <set>

#include "driver/subject/program/program.hpp"

namespace fpmatrix::program {

/// The user's files that each run gets a copy of.
struct DataFiles {
  std::map<fs::path, fs::path> paths;  ///< By absolute path, what to copy; empty for a folder.
  std::set<fs::path> named;            ///< Those that the user or the sources name.
  bool complete = true;                ///< False if some of the user's folder was left out.
};

/// Texts that could be paths, from `program.folder`.
Strings names_in_arguments(const Program& program);
Strings names_in_sources(const Program& program);

/// Whatever the arguments, the sources' strings and `program.data` name, then as much else of the
/// user's folder as is cheap to copy, nearest first.
DataFiles find_data_files(const Program& program);

/// A scratch tree that holds copies of the data at their own absolute paths, so that relative
/// paths keep their meaning. Links would let a program write to the user's files.
class RunFolder {
 public:
  RunFolder(fs::path root, const DataFiles& data);

  /// Undoes whatever the last run did.
  void reset();
  /// Where the copy of an absolute path lies.
  [[nodiscard]] fs::path copy_of(const fs::path& original) const;
  /// Whether the last run made or changed this copy.
  [[nodiscard]] bool was_written(const fs::path& copy) const;
  [[nodiscard]] const fs::path& root() const { return root_; }

 private:
  fs::path root_;
  std::map<fs::path, fs::path> originals_;  ///< By copy. Empty for a folder.
};

}  // namespace fpmatrix::program
