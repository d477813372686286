#include "driver/subject/program/run_folder.hpp"

#include <unistd.h>

#include <chrono>
#include <mutex>

#include "support/process_starts.hpp"

namespace fpmatrix::program {
namespace {

/// Every copy gets this modification time, so that any write to it can be detected.
const fs::file_time_type copied_at = std::chrono::time_point_cast<std::chrono::seconds>(
    fs::file_time_type::clock::now() - std::chrono::hours(24));

}  // namespace

RunFolder::RunFolder(fs::path root, const DataFiles& data) : root_(std::move(root)) {
  fs::remove_all(root_);  // An earlier study's copies may be of other data.
  follow(data);
}

void RunFolder::follow(const DataFiles& data) {
  if (std::exchange(paths_followed_, data.paths.size()) == data.paths.size()) return;
  for (const auto& [path, original] : data.paths) {
    originals_[copy_of(path)] = original;
    for (fs::path above = path; above.has_relative_path();) {
      above = above.parent_path();
      originals_.try_emplace(copy_of(above));
    }
  }
}

fs::path RunFolder::copy_of(const fs::path& original) const {
  const fs::path below = original.lexically_normal().relative_path();
  return below.empty() ? root_ : root_ / below;
}

bool RunFolder::was_written(const fs::path& copy) const {
  return fs::is_regular_file(copy) && fs::last_write_time(copy) != copied_at;
}

fs::path RunFolder::original_of(const fs::path& copy) const {
  return "/" / copy.lexically_relative(root_);
}

std::set<fs::path> RunFolder::written_files() const {
  std::set<fs::path> written;
  for (const auto& entry :
       fs::recursive_directory_iterator(root_, fs::directory_options::skip_permission_denied)) {
    if (!entry.is_symlink() && !binaries_.contains(entry.path()) && was_written(entry.path()))
      written.insert(entry.path());
  }
  return written;
}

void RunFolder::add_binary(const fs::path& binary, const fs::path& copy) {
  share_file(binary, *binaries_.insert(copy).first);
}

void RunFolder::reset() {
  fs::create_directories(root_);
  std::vector<fs::path> stale;
  for (fs::recursive_directory_iterator entry(root_); entry != fs::end(entry); ++entry) {
    if (!originals_.contains(entry->path()) || entry->is_symlink() || was_written(entry->path())) {
      stale.push_back(entry->path());
      entry.disable_recursion_pending();
    }
  }
  for (const fs::path& path : stale) fs::remove_all(path);
  for (const auto& [copy, original] : originals_) {
    // An unreadable file is skipped, because the program could not have read it either.
    std::error_code unreadable;
    if (fs::exists(copy)) continue;
    std::unique_lock writing(process_starts, std::defer_lock);
    if (!original.empty() && access(original.c_str(), X_OK) == 0) writing.lock();
    if (original.empty()) {
      fs::create_directories(copy);
    } else if (fs::copy_file(original, copy, unreadable)) {
      fs::last_write_time(copy, copied_at);
    } else if (unreadable == std::errc::no_space_on_device || unreadable.value() == EDQUOT) {
      throw fs::filesystem_error("cannot copy", original, copy, unreadable);
    }
  }
}

}  // namespace fpmatrix::program
