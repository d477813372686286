// Reports, replaces and patches the files that a process loads. See loader.hpp.
#include "kernels/runners/loader.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "kernels/runners/modes.hpp"

namespace fpmatrix::loader {
namespace {

template <class... Values>
void log_line(const char* format, Values... values) {
  const char* path = std::getenv(log_variable);
  if (path == nullptr) return;
  const int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  dprintf(file, format, values...);
  close(file);
}

const char* name_in(const char* path) {
  const char* slash = std::strrchr(path, '/');
  return slash != nullptr ? slash + 1 : path;
}

void apply_patches(int file, std::uintptr_t base) {
  const auto page = static_cast<std::uintptr_t>(getpagesize());
  for (PatchHeader patch{}; read(file, &patch, sizeof patch) == sizeof patch;) {
    const std::uintptr_t address = base + patch.address;
    const std::size_t length = address % page + patch.length;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    char* start = reinterpret_cast<char*>(address - address % page);
    const int writable = PROT_READ | PROT_WRITE;
    const bool is_ready =
        patch.is_new_code != 0
            ? mmap(start, length, writable, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
                   0) == start
            : mprotect(start, length, writable | PROT_EXEC) == 0;
    if (!is_ready || read(file, start + address % page, patch.length) != patch.length) std::abort();
    mprotect(start, length, PROT_READ | PROT_EXEC);
  }
}

}  // namespace

extern "C" {

/// glibc accepts only its newest version on AArch64. The functions below are alike in all versions.
unsigned la_version(unsigned newest) {
  return newest;
}

char* la_objsearch(const char* name, std::uintptr_t* /*cookie*/, unsigned stage) {
  static PathText target;
  const char* folder = std::getenv(changes_variable);
  if (folder == nullptr || stage != LA_SER_ORIG) return const_cast<char*>(name);
  PathText link;
  std::snprintf(link.data(), link.size(), "%s/%s", folder, name_in(name));
  return realpath(link.data(), target.data()) != nullptr ? target.data() : const_cast<char*>(name);
}

unsigned la_objopen(link_map* loaded, Lmid_t /*space*/, std::uintptr_t* /*cookie*/) {
  PathText real;
  const char* path = path_of(*loaded, real);
  struct stat status {};
  if (path == nullptr || stat(real.data(), &status) != 0) return 0;
  log_line("%c%s\t%s\n", *loaded->l_name != '\0' ? 'L' : 'E', name_in(loaded->l_name), path);
  const char* folder = std::getenv(changes_variable);
  if (folder == nullptr) return 0;
  PathText patches;
  std::snprintf(patches.data(), patches.size(), "%s/%s-%lld", folder, name_in(path),
                static_cast<long long>(status.st_size));
  const int file = open(patches.data(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  apply_patches(file, loaded->l_addr);
  close(file);
  return 0;
}

unsigned la_objclose(std::uintptr_t* /*cookie*/) {
  const auto [mxcsr, x87] = runner::read_modes();
  if (mxcsr != 0 && (mxcsr != runner::usual_modes.mxcsr || x87 != runner::usual_modes.x87))
    log_line("M%u %u\n", mxcsr, x87);
  return 0;
}
}

}  // namespace fpmatrix::loader
