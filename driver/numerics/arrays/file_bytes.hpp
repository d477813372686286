#pragma once

#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "support/files.hpp"

// Large files are mapped into memory. Code that walks through one calls limit_resident_pages as it
// goes, so that its memory does not grow with the size of the file.
namespace fpmatrix::arrays {

struct FileBytes {
  std::string name;
  std::string_view bytes;  ///< Valid as long as `owner` lives.
  std::shared_ptr<const void> owner;
};

/// Maps a large file, and reads a small one or a pipe. Throws Error if it cannot be read.
FileBytes load_bytes(const fs::path& path);

/// Returns zeroed memory for converted numbers. A large buffer is a mapped scratch file.
std::shared_ptr<char> make_buffer(std::size_t bytes);

/// Gives the pages of all mapped files back to the system, if they take more than 64 MiB. They are
/// read again when they are next used. It is thread-safe, and takes a few microseconds.
void limit_resident_pages();

/// Counts the work of a loop. Now and then it limits the resident pages and checks for Ctrl-C.
class PageLimiter {
 public:
  void add(std::size_t bytes) {
    if ((bytes_ += bytes) >= interval) check();
  }

 private:
  static constexpr std::size_t interval = 1 << 20;

  void check();

  std::size_t bytes_ = 0;
};

template <class T>
T load_unaligned(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

/// Returns the offset of the first byte that differs, or nothing if the two are equal.
std::optional<std::size_t> first_difference(std::string_view a, std::string_view b);

}  // namespace fpmatrix::arrays
