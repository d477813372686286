#pragma once

// Decides where a file operation of a guarded process goes. See file_guard.hpp. This code runs
// inside users' programs, so it allocates nothing and needs no C++ library.
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "kernels/runners/file_guard.hpp"

namespace fpmatrix::file_guard {

enum class Access { read, list, walk, overwrite, update, create_new, change_name };

using PathText = std::array<char, PATH_MAX>;

/// The variables are read once, because a program may clear its environment.
struct Settings {
  const char* kept;
  const char* free;
  const char* root;
  const char* log;
  bool is_users_program;
  long long start;  ///< 0 if it is not known.
  const char* temporary;
};
inline Settings settings{};

/// Returns the status of a file, or one whose mode is 0. It bypasses this library's own stat.
inline struct stat status_of(const char* path) {
  struct stat status {};
  syscall(SYS_newfstatat, AT_FDCWD, path, &status, 0);
  return status;
}

inline bool exists(const char* path) {
  return status_of(path).st_mode != 0;
}

/// Returns the length of the longest of the listed folders that holds the path, or 0.
inline std::size_t depth_in(const char* folders, const char* path) {
  std::size_t longest = 0;
  while (folders != nullptr && *folders != '\0') {
    const std::size_t length = std::strcspn(folders, "\n");
    if (length > longest && std::strncmp(path, folders, length) == 0 &&
        (length == 1 || path[length] == '/' || path[length] == '\0')) {
      longest = length;
    }
    folders += length + (folders[length] == '\n' ? 1 : 0);
  }
  return longest;
}

inline void log_event(Event event, const char* text) {
  // A program may open one file a million times, so most repeats are left out.
  static std::array<std::atomic<std::size_t>, 4096> logged{};
  std::size_t hash = event;
  for (const char* at = text; *at != '\0'; ++at) hash = (hash ^ *at) * 0x100000001b3;
  if (settings.log == nullptr || logged[hash % logged.size()].exchange(hash) == hash) return;
  std::array<char, PATH_MAX + 2> record;
  const int length = std::snprintf(record.data(), record.size(), "%c%.*s", event, PATH_MAX, text);
  const long log =
      syscall(SYS_openat, AT_FDCWD, settings.log, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  syscall(SYS_write, log, record.data(), length + 1);
  syscall(SYS_close, log);
}

/// The path that a file operation should use in place of the one that it was given.
class GuardedPath {
 public:
  GuardedPath(int folder, const char* given, Access access) : path_(given), access_(access) {
    const bool is_build = settings.root == nullptr;
    if (given == nullptr || settings.kept == nullptr || (is_build && !writes())) return;
    const int error = errno;
    if (make_absolute(folder, given)) is_build ? guard_build() : guard_run();
    errno = error;
  }

  [[nodiscard]] const char* get() const { return path_; }
  /// Returns whether the operation should do nothing, and report success.
  [[nodiscard]] bool is_discarded() const { return is_discarded_; }

 private:
  [[nodiscard]] bool writes() const { return access_ >= Access::overwrite; }
  char* absolute() { return absolute_.data(); }

  bool make_absolute(int folder, const char* given) {
    std::size_t length = 0;
    if (*given != '/' && folder == AT_FDCWD) {
      if (getcwd(absolute(), PATH_MAX) == nullptr) return false;
      length = std::strlen(absolute());
    } else if (*given != '/') {
      std::snprintf(other_.data(), PATH_MAX, "/proc/self/fd/%d", folder);
      const ssize_t count = readlink(other_.data(), absolute(), PATH_MAX - 1);
      if (count <= 0) return false;
      length = count;
    }
    const int added =
        std::snprintf(absolute() + length, PATH_MAX - length, length > 1 ? "/%s" : "%s", given);
    return *given != '\0' && length + added < PATH_MAX && *absolute() == '/' &&
           depth_in("/dev\n/proc\n/sys\n/run", absolute()) == 0;
  }

  /// Resolves symbolic links and "..", as far as the path exists.
  void resolve() {
    const std::size_t length = std::strlen(absolute());
    for (std::size_t end = length; end > 0; --end) {
      // Removing or renaming a link does not touch its target.
      if (end == length ? access_ == Access::change_name : absolute_[end] != '/') continue;
      const char next = absolute_[end];
      absolute_[end] = '\0';
      const bool is_resolved = realpath(absolute(), other_.data()) != nullptr;
      absolute_[end] = next;
      if (!is_resolved) continue;
      const std::size_t start = std::strlen(other_.data());
      if (start + length - end >= PATH_MAX) return;
      std::memcpy(other_.data() + start, absolute() + end, length - end + 1);
      absolute_ = other_;
      return;
    }
  }

  void guard_build() {
    const bool is_relative = *path_ != '/';
    resolve();
    const std::size_t kept = depth_in(settings.kept, absolute());
    const std::size_t free = depth_in(settings.free, absolute());
    // A relative path in a flag, such as ../link.map, leads to somewhere in the user's tree.
    if (kept <= free && !(is_relative && starts_in_kept_folder() && !is_in_scratch(free))) return;
    if (S_ISCHR(status_of(absolute()).st_mode)) return;
    if (access_ != Access::create_new || !exists(absolute())) log_event(discarded, absolute());
    is_discarded_ = true;
  }

  bool starts_in_kept_folder() {
    return std::strncmp(path_, "../", 3) == 0 && getcwd(other_.data(), PATH_MAX) != nullptr &&
           depth_in(settings.kept, other_.data()) > depth_in(settings.free, other_.data());
  }

  /// Returns whether the free folder that holds the path does not also hold the current folder.
  bool is_in_scratch(std::size_t free) { return free > depth_in(settings.free, other_.data()); }

  void guard_run() {
    const std::size_t root = std::strlen(settings.root);
    if (depth_in(settings.root, absolute()) == 0) resolve();
    if (depth_in(settings.root, absolute()) > 0) return log_use(absolute() + root);
    const std::size_t kept = depth_in(settings.kept, absolute());
    const std::size_t free = depth_in(settings.free, absolute());
    if ((free > 0 && free >= kept) ||
        std::snprintf(other_.data(), PATH_MAX, "%s%s", settings.root, absolute()) >= PATH_MAX) {
      return;
    }
    const struct stat original = status_of(absolute());
    const mode_t copy = status_of(other_.data()).st_mode;
    const bool is_plain =
        original.st_mode == 0 || S_ISREG(original.st_mode) || S_ISDIR(original.st_mode);
    const bool has_copy = S_ISREG(copy) || (copy != 0 && original.st_mode == 0);
    if (has_copy || (writes() && is_plain && (kept > 0 || is_result(original)))) {
      path_ = other_.data();
      log_use(absolute());
    }
  }

  /// Returns whether the path lies in something that this run has made with mkdtemp or mkstemp.
  bool is_temporary() {
    const std::size_t top =
        std::max(depth_in("/tmp\n/var/tmp", absolute()), depth_in(settings.temporary, absolute()));
    for (std::size_t end = std::strlen(absolute()); settings.start > 0 && top > 0 && end > top;
         --end) {
      const char next = absolute_[end];
      if (next != '/' && next != '\0') continue;
      absolute_[end] = '\0';
      struct statx status {};
      syscall(SYS_statx, AT_FDCWD, absolute(), 0, STATX_MODE | STATX_BTIME, &status);
      absolute_[end] = next;
      const long long made = status.stx_btime.tv_sec * 1'000'000'000 + status.stx_btime.tv_nsec;
      if ((status.stx_mode & (S_IRWXG | S_IRWXO)) == 0 && made >= settings.start) return true;
    }
    return false;
  }

  /// Returns whether a write outside the user's folders may be a result. Libraries write there too:
  /// caches in hidden folders, locks, and sockets. Fortran opens even its inputs for writing, and
  /// a large one is not worth a copy.
  bool is_result(const struct stat& original) {
    constexpr off_t largest_input_copied = 64 << 20;
    return settings.is_users_program && std::strstr(absolute(), "/.") == nullptr &&
           (access_ == Access::overwrite ||
            (access_ == Access::update && original.st_size <= largest_input_copied)) &&
           !is_temporary();
  }

  /// Logs the use of a copy, so that the driver can supply it if it is missing.
  void log_use(char* original) {
    if (access_ != Access::overwrite && exists(original)) {
      log_event(access_ == Access::list   ? listed
                : access_ == Access::walk ? walked
                                          : used,
                original);
    } else if (char* name = std::strrchr(original, '/'); writes() && name > original) {
      *name = '\0';
      if (exists(original)) log_event(used, original);
    }
  }

  const char* path_;
  Access access_;
  bool is_discarded_ = false;
  PathText absolute_;
  PathText other_;
};

}  // namespace fpmatrix::file_guard
