#include "driver/numerics/arrays/file_bytes.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>

#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::arrays {
namespace {

constexpr std::size_t most_resident_bytes = 64 << 20;

std::mutex mappings_mutex;
std::map<void*, std::size_t> mappings;  ///< The size of each mapping, by its start.

/// Maps an open file, and closes it. On failure, returns null and leaves the cause in errno.
std::shared_ptr<char> map_and_close(int descriptor, std::size_t size, int access) {
  if (descriptor < 0) return nullptr;
  void* start = mmap(nullptr, size, access, MAP_SHARED, descriptor, 0);
  const int cause = errno;
  close(descriptor);
  errno = cause;
  if (start == MAP_FAILED) return nullptr;
  const std::lock_guard lock(mappings_mutex);
  mappings[start] = size;
  return {static_cast<char*>(start), [size](char* mapped) {
            const std::lock_guard unmapping(mappings_mutex);
            mappings.erase(mapped);
            munmap(mapped, size);
          }};
}

std::size_t resident_file_bytes() {
  static const int statistics = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  std::array<char, 128> text{};
  std::size_t pages = 0;
  if (pread(statistics, text.data(), text.size() - 1, 0) > 0)
    std::sscanf(text.data(), "%*u %*u %zu", &pages);
  return pages * getpagesize();
}

}  // namespace

FileBytes load_bytes(const fs::path& path) {
  std::error_code not_regular;
  const std::size_t size = fs::file_size(path, not_regular);
  if (not_regular || size < 1 << 20) {
    const auto content = std::make_shared<const std::string>(read_file(path));
    return {path, *content, content};
  }
  const auto mapped = map_and_close(open(path.c_str(), O_RDONLY | O_CLOEXEC), size, PROT_READ);
  if (!mapped) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  return {path, {mapped.get(), size}, mapped};
}

std::shared_ptr<char> make_buffer(std::size_t bytes) {
  if (bytes <= most_resident_bytes / 4) {
    const auto zeros = std::make_shared<std::vector<char>>(bytes);
    return {zeros, zeros->data()};
  }
  // The file lives on without a name for as long as it is mapped.
  const ScratchFolder scratch;
  const int descriptor =
      open((scratch.path() / "numbers").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  int cause = descriptor < 0 ? errno : posix_fallocate(descriptor, 0, static_cast<off_t>(bytes));
  auto mapped = map_and_close(descriptor, bytes, PROT_READ | PROT_WRITE);
  if (cause == 0 && !mapped) cause = errno;
  if (cause == 0) return mapped;
  throw Error("its converted numbers need {} MiB in {}: {}", bytes >> 20,
              temporary_folder().string(), std::strerror(cause));
}

void limit_resident_pages() {
  const std::lock_guard lock(mappings_mutex);
  if (mappings.empty() || resident_file_bytes() <= most_resident_bytes) return;
  for (const auto& [start, size] : mappings) madvise(start, size, MADV_DONTNEED);
}

void PageLimiter::check() {
  bytes_ = 0;
  check_interrupt();
  limit_resident_pages();
}

std::optional<std::size_t> first_difference(std::string_view a, std::string_view b) {
  constexpr std::size_t piece = 1 << 16;
  PageLimiter pages;
  for (std::size_t at = 0; at <= std::min(a.size(), b.size()); at += piece) {
    const std::string_view x = a.substr(at, piece);
    const std::string_view y = b.substr(at, piece);
    if (x != y)
      return at + (std::mismatch(x.begin(), x.end(), y.begin(), y.end()).first - x.begin());
    pages.add(piece);
  }
  return std::nullopt;
}

}  // namespace fpmatrix::arrays
