#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace fpmatrix {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path);
/// Writes the file atomically, so a reader never sees part of it. Creates missing folders.
void write_file(const fs::path& path, std::string_view content);
/// Writes the file only if its content differs, so that Ninja sees no needless change.
void write_if_changed(const fs::path& path, std::string_view content);

/// Makes `to` a hard link to `from`, or a copy if they are on different disks. Neither file may be
/// written to afterwards.
void share_file(const fs::path& from, const fs::path& to);

/// Returns whether `path` is `folder` or is inside it, comparing only their text. Returns false if
/// `folder` is empty.
bool lies_in(const fs::path& path, const fs::path& folder);

/// Returns where under `scratch` to copy a folder of sources, so that original_path leads back.
fs::path scratch_copy_path(const fs::path& scratch, const fs::path& folder);
/// Returns the user's file that `file` is such a copy of, or else `file`.
fs::path original_path(const fs::path& file);

/// Looks for an executable on PATH, or at `name` itself if that has a slash. Symbolic links are not
/// resolved.
std::optional<fs::path> find_program(const std::string& name);

/// Returns the folder that TMPDIR names, or /tmp.
fs::path temporary_folder();

/// A new temporary folder. The destructor removes it and its contents. If the process is killed
/// first, the next fpmatrix to make a scratch folder removes it.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  int marker_ = -1;  ///< A file beside the contents, locked for as long as they are in use.
};

/// A lock that keeps a second fpmatrix out of a folder. The operating system releases it even if
/// this process is killed.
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
