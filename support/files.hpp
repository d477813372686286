#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace fpmatrix {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path);
/// Makes missing folders. A reader sees the old content or the new, never a part.
void write_file(const fs::path& path, std::string_view content);
/// Leaves an equal file untouched, so that Ninja sees no change.
void write_if_changed(const fs::path& path, std::string_view content);

/// Makes `to` a hard link to `from`, or on another disk a copy. So neither may be written to again.
void share_file(const fs::path& from, const fs::path& to);

/// By their names alone. A folder lies in itself, and nothing lies in an empty path.
bool lies_in(const fs::path& path, const fs::path& folder);

/// An executable on PATH, or at `name` itself if that has a slash. Links are not followed.
std::optional<fs::path> find_program(const std::string& name);

/// A fresh temporary folder, removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// Keeps a second fpmatrix out of a folder. The kernel frees it however this process ends.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace fpmatrix
