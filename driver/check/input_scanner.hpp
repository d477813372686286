#pragma once

#include <set>
#include <string>
#include <vector>

#include "driver/check/baseline.hpp"
#include "driver/toolchain/machine.hpp"

namespace fpmatrix::check {

/// Takes down what results depend on, in words that hold in another checkout: paths are relative
/// to the current folder, and the scratch folder has a fixed name.
class InputScanner {
 public:
  explicit InputScanner(const fs::path& scratch);

  /// `folder` is a scratch copy of the current one, and its files go by the originals' names.
  void note_copy(const fs::path& folder) { copy_ = folder; }
  /// A project's scratch build, whose path differs from one checkout to the next.
  void note_build(const fs::path& folder) { build_ = folder; }
  /// A folder above the current one that moves with it.
  void note_top(const fs::path& folder) { top_ = folder; }

  [[nodiscard]] std::string portable(std::string_view text) const;
  [[nodiscard]] Strings portable(Strings words) const;
  [[nodiscard]] std::string name_of(const fs::path& file) const;
  /// The file that is compiled, of a source that has been added.
  [[nodiscard]] const fs::path& file_named(const std::string& name) const {
    return files_.at(name);
  }
  [[nodiscard]] bool is_scratch(const fs::path& file) const;

  /// Headers in this folder or below it are the user's, as are those below the current one.
  void claim(const fs::path& folder);
  /// What lies here is fpmatrix's own, and is not taken down at all.
  void disown(const fs::path& folder) { disowned_.insert(fs::weakly_canonical(folder)); }
  void add_source(const fs::path& file);
  /// Adds the user's files among those that these depfiles list. Returns a digest of the others.
  std::string add_headers(const std::vector<fs::path>& depfiles);
  /// A file, or all files in a folder, but for those in `except`.
  void add_input(const fs::path& path, const std::set<fs::path>& except = {});
  void add_fact(const std::string& input, const std::string& value);
  /// The GPU and the count of threads are taken down only for what uses them.
  void add_machine(const toolchain::Machine& machine, bool uses_gpu, bool uses_threads);

  [[nodiscard]] const Circumstances& circumstances() const { return circumstances_; }

 private:
  fs::path home_;
  fs::path scratch_;
  fs::path copy_;
  fs::path build_;
  fs::path top_;
  std::map<std::string, fs::path> files_;
  std::set<fs::path> claimed_;
  std::set<fs::path> disowned_;
  Circumstances circumstances_;
};

/// The top of the git checkout that holds the current folder, or else that folder.
fs::path checkout_top();

}  // namespace fpmatrix::check
