#pragma once

#include <set>
#include <string>
#include <vector>

#include "driver/check/baseline.hpp"
#include "driver/toolchain/machine.hpp"

namespace fpmatrix::check {

/// Records the sources, inputs and machine that results depend on. The record is valid in another
/// checkout too: paths are relative to the current folder, and the scratch folder has a fixed name.
class InputScanner {
 public:
  explicit InputScanner(const fs::path& scratch);

  /// Declares `folder` a scratch copy of the current folder. Its files get the originals' names.
  void note_copy(const fs::path& folder) { copy_ = folder; }
  /// Sets the project's scratch build folder, whose path differs between checkouts.
  void note_build(const fs::path& folder) { build_ = folder; }
  /// Sets a parent of the current folder that moves with it, such as the top of the checkout.
  void note_top(const fs::path& folder) { top_ = folder; }

  [[nodiscard]] std::string portable(std::string_view text) const;
  [[nodiscard]] Strings portable(Strings words) const;
  [[nodiscard]] std::string name_of(const fs::path& file) const;
  /// Returns the path of the file that is compiled for a source. The source must have been added.
  [[nodiscard]] const fs::path& file_named(const std::string& name) const {
    return files_.at(name);
  }
  [[nodiscard]] bool is_scratch(const fs::path& file) const;

  /// Treats the headers under `folder` as the user's, like those under the current folder.
  void add_user_folder(const fs::path& folder);
  /// Ignores the headers under `folder`, which belong to fpmatrix itself.
  void exclude_folder(const fs::path& folder) {
    excluded_folders_.insert(fs::weakly_canonical(folder));
  }
  void add_source(const fs::path& file);
  /// Adds the user's files that the depfiles list as sources. Returns a digest of the other files.
  std::string add_headers(const std::vector<fs::path>& depfiles);
  /// Records the digest of a file, or of each file in a folder. Skips the files in `except`.
  void add_input(const fs::path& path, const std::set<fs::path>& except = {});
  void add_fact(const std::string& input, const std::string& value);
  /// Records the machine. The GPU and the number of threads are recorded only if they are used.
  void add_machine(const toolchain::Machine& machine, bool uses_gpu, bool uses_threads);

  [[nodiscard]] const Dependencies& dependencies() const { return dependencies_; }

 private:
  fs::path home_;
  fs::path scratch_;
  fs::path copy_;
  fs::path build_;
  fs::path top_;
  std::map<std::string, fs::path> files_;
  std::set<fs::path> user_folders_;
  std::set<fs::path> excluded_folders_;
  Dependencies dependencies_;
};

/// Returns the top of the git checkout that contains the current folder. Outside a checkout,
/// returns the current folder.
fs::path checkout_top();

}  // namespace fpmatrix::check
