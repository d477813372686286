#pragma once

#include <map>
#include <set>

#include "driver/subject/program/data_files.hpp"

namespace fpmatrix::program {

/// A scratch tree that holds copies of the data under their own absolute paths, so that relative
/// paths keep their meaning. It uses copies because links would let a program write to the user's
/// files.
class RunFolder {
 public:
  RunFolder(fs::path root, const DataFiles& data);

  /// Takes in the files that have been added to the data. The next reset copies them.
  void follow(const DataFiles& data);
  /// Undoes whatever the last run did.
  void reset();
  /// Puts a file that was built into the tree, until the next reset.
  void add_binary(const fs::path& binary, const fs::path& copy);

  [[nodiscard]] bool has_copy_of(const fs::path& original) const {
    return originals_.contains(copy_of(original));
  }
  /// Returns the copies that the last run created or changed.
  [[nodiscard]] std::set<fs::path> written_files() const;
  [[nodiscard]] fs::path original_of(const fs::path& copy) const;
  /// Returns the path of the copy of `original`, which must be absolute.
  [[nodiscard]] fs::path copy_of(const fs::path& original) const;
  /// Returns whether the last run created or changed this copy.
  [[nodiscard]] bool was_written(const fs::path& copy) const;
  [[nodiscard]] const fs::path& root() const { return root_; }

 private:
  fs::path root_;
  std::set<fs::path> binaries_;
  std::size_t paths_followed_ = 0;
  std::map<fs::path, fs::path> originals_;  ///< The original of each copy. Empty for a folder.
};

}  // namespace fpmatrix::program
