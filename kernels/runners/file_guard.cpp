// The C library's functions that take a path, replaced by ones that pass it through GuardedPath.
// See file_guard.hpp. Each is defined under a name of its own and exported by an assembler label,
// so that its signature need not match any one version of the system's headers.
#include <dlfcn.h>

#include <cstdarg>

#include "kernels/runners/guarded_path.hpp"

namespace fpmatrix::file_guard {
namespace {

/// Finds the function that this library hides, once.
#define HIDDEN(name)                                      \
  [] {                                                    \
    static std::atomic<void*> found;                      \
    if (found == nullptr) found = dlsym(RTLD_NEXT, name); \
    return found.load();                                  \
  }()

template <class Result, class... Arguments>
Result call(void* function, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

[[gnu::constructor]] void read_settings() {
  settings = {std::getenv(kept_variable), std::getenv(free_variable), std::getenv(root_variable),
              std::getenv(log_variable)};
  if (const char* start = std::getenv(start_variable)) {
    settings.is_users_program = true;
    settings.start = std::strtoll(start, nullptr, 10);
    settings.temporary = std::getenv("TMPDIR");
  }
  static PathText text;
  const int error = errno;
  if (settings.root != nullptr && readlink("/proc/self/exe", text.data(), PATH_MAX - 1) > 0 &&
      depth_in(settings.root, text.data()) > 0) {
    settings.is_users_program = true;
    std::snprintf(text.data(), PATH_MAX, "%d", getpid());
    log_event(started, text.data());
  }
  errno = error;
}

Access access_of(int flags) {
  if ((flags & O_DIRECTORY) != 0) return Access::list;
  if ((flags & O_CREAT) != 0 && (flags & O_EXCL) != 0) return Access::create_new;
  if ((flags & O_TRUNC) != 0) return (flags & O_CREAT) != 0 ? Access::overwrite : Access::update;
  return (flags & (O_WRONLY | O_RDWR | O_CREAT)) != 0 ? Access::update : Access::read;
}

Access access_of(const char* mode) {
  if (*mode == 'w')
    return std::strchr(mode, 'x') != nullptr ? Access::create_new : Access::overwrite;
  return *mode == 'a' || std::strchr(mode, '+') != nullptr ? Access::update : Access::read;
}

int open_file(int folder, const char* path, int flags, mode_t mode) {
  const GuardedPath guarded(folder, path, access_of(flags));
  if (guarded.is_discarded()) return call<int>(HIDDEN("open"), "/dev/null", flags & ~O_EXCL, mode);
  return call<int>(HIDDEN("openat"), folder, guarded.get(), flags, mode);
}

mode_t mode_in(va_list rest, int flags) {
  return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
}

/// Reports the folder in which a pattern's first wildcard is.
void note_pattern(const char* pattern) {
  std::size_t end = std::strcspn(pattern, "*?[{");
  const Access access = std::strchr(pattern + end, '/') != nullptr ? Access::walk : Access::list;
  while (end > 0 && pattern[end - 1] != '/') --end;
  PathText folder;
  std::snprintf(folder.data(), PATH_MAX, "%.*s.", static_cast<int>(end), pattern);
  const GuardedPath noted(AT_FDCWD, folder.data(), access);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define REPLACE(Result, name, ...)                    \
  Result replaced_##name(__VA_ARGS__) __asm__(#name); \
  [[gnu::visibility("default")]] Result replaced_##name(__VA_ARGS__)

#define REPLACE_OPEN(name, at_name, checked_name, checked_at_name)         \
  REPLACE(int, name, const char* path, int flags, ...) {                   \
    va_list rest;                                                          \
    va_start(rest, flags);                                                 \
    const mode_t mode = mode_in(rest, flags);                              \
    va_end(rest);                                                          \
    return open_file(AT_FDCWD, path, flags, mode);                         \
  }                                                                        \
  REPLACE(int, at_name, int folder, const char* path, int flags, ...) {    \
    va_list rest;                                                          \
    va_start(rest, flags);                                                 \
    const mode_t mode = mode_in(rest, flags);                              \
    va_end(rest);                                                          \
    return open_file(folder, path, flags, mode);                           \
  }                                                                        \
  REPLACE(int, checked_name, const char* path, int flags) {                \
    return open_file(AT_FDCWD, path, flags, 0);                            \
  }                                                                        \
  REPLACE(int, checked_at_name, int folder, const char* path, int flags) { \
    return open_file(folder, path, flags, 0);                              \
  }

#define REPLACE_CREAT(name)                                               \
  REPLACE(int, name, const char* path, mode_t mode) {                     \
    return open_file(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode); \
  }

// fopen ignores the third argument, which is freopen's stream.
#define REPLACE_FOPEN(name)                                                                   \
  REPLACE(FILE*, name, const char* path, const char* mode, FILE* stream) {                    \
    const GuardedPath guarded(AT_FDCWD, path, access_of(mode));                               \
    if (guarded.is_discarded()) return call<FILE*>(HIDDEN(#name), "/dev/null", "w+", stream); \
    return call<FILE*>(HIDDEN(#name), guarded.get(), mode, stream);                           \
  }

// These pass on the arguments after the path as whole registers, whatever their types and number.
#define REPLACE_PLAIN(name, access)                                             \
  REPLACE(long, name, const char* path, long second, long third, long fourth) { \
    const GuardedPath guarded(AT_FDCWD, path, Access::access);                  \
    if (guarded.is_discarded()) return 0;                                       \
    return call<long>(HIDDEN(#name), guarded.get(), second, third, fourth);     \
  }

#define REPLACE_AT(name, access)                                                           \
  REPLACE(long, name, int folder, const char* path, long third, long fourth, long fifth) { \
    const GuardedPath guarded(folder, path, Access::access);                               \
    if (guarded.is_discarded()) return 0;                                                  \
    return call<long>(HIDDEN(#name), folder, guarded.get(), third, fourth, fifth);         \
  }

// Programs that were linked with glibc before 2.33 call these in place of stat.
#define REPLACE_OLD_STAT(name)                                                            \
  REPLACE(int, name, int, const char* path, void* status) {                               \
    const GuardedPath guarded(AT_FDCWD, path, Access::read);                              \
    return static_cast<int>(syscall(SYS_newfstatat, AT_FDCWD, guarded.get(), status, 0)); \
  }

#define REPLACE_GLOB(name)                                                          \
  REPLACE(int, name, const char* pattern, int flags, void* on_error, void* found) { \
    note_pattern(pattern);                                                          \
    return call<int>(HIDDEN(#name), pattern, flags, on_error, found);               \
  }
// NOLINTEND(bugprone-macro-parentheses)

REPLACE_OPEN(open, openat, __open_2, __openat_2)
REPLACE_OPEN(open64, openat64, __open64_2, __openat64_2)
REPLACE_CREAT(creat)
REPLACE_CREAT(creat64)
REPLACE_FOPEN(fopen)
REPLACE_FOPEN(fopen64)
REPLACE_FOPEN(freopen)
REPLACE_FOPEN(freopen64)
REPLACE_OLD_STAT(__xstat)
REPLACE_OLD_STAT(__xstat64)
REPLACE_GLOB(glob)
REPLACE_GLOB(glob64)
REPLACE_PLAIN(stat, read)
REPLACE_PLAIN(stat64, read)
REPLACE_PLAIN(lstat, read)
REPLACE_PLAIN(lstat64, read)
REPLACE_PLAIN(access, read)
REPLACE_PLAIN(chdir, read)
REPLACE_PLAIN(execve, read)
REPLACE_PLAIN(opendir, list)
REPLACE_PLAIN(scandir, list)
REPLACE_PLAIN(scandir64, list)
REPLACE_PLAIN(nftw, walk)
REPLACE_PLAIN(nftw64, walk)
REPLACE_PLAIN(mkdir, create_new)
REPLACE_PLAIN(truncate, update)
REPLACE_PLAIN(truncate64, update)
REPLACE_PLAIN(chmod, update)
REPLACE_PLAIN(utimes, update)
REPLACE_PLAIN(unlink, change_name)
REPLACE_PLAIN(remove, change_name)
REPLACE_PLAIN(rmdir, change_name)
REPLACE_AT(fstatat, read)
REPLACE_AT(fstatat64, read)
REPLACE_AT(statx, read)
REPLACE_AT(faccessat, read)
REPLACE_AT(mkdirat, create_new)
REPLACE_AT(fchmodat, update)
REPLACE_AT(utimensat, update)
REPLACE_AT(unlinkat, change_name)

REPLACE(int, renameat2, int old_folder, const char* old_path, int new_folder, const char* new_path,
        unsigned flags) {
  const GuardedPath from(old_folder, old_path, Access::change_name);
  // A file that was written to the copy stays in the copy under its new name.
  const GuardedPath to(new_folder, new_path,
                       from.get() != old_path ? Access::overwrite : Access::change_name);
  if (from.is_discarded() || to.is_discarded()) return 0;
  return call<int>(HIDDEN("renameat2"), old_folder, from.get(), new_folder, to.get(), flags);
}

REPLACE(int, renameat, int old_folder, const char* old_path, int new_folder, const char* new_path) {
  return replaced_renameat2(old_folder, old_path, new_folder, new_path, 0);
}

REPLACE(int, rename, const char* old_path, const char* new_path) {
  return replaced_renameat2(AT_FDCWD, old_path, AT_FDCWD, new_path, 0);
}

REPLACE(int, symlinkat, const char* target, int folder, const char* path) {
  const GuardedPath guarded(folder, path, Access::create_new);
  return guarded.is_discarded() ? 0 : call<int>(HIDDEN("symlinkat"), target, folder, guarded.get());
}

REPLACE(int, symlink, const char* target, const char* path) {
  return replaced_symlinkat(target, AT_FDCWD, path);
}

}  // namespace fpmatrix::file_guard
