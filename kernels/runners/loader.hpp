#pragma once

#include <link.h>

#include <array>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "kernels/runners/file_guard.hpp"

// The protocol between the driver and fpmatrix-loader.so. The dynamic loader calls that library,
// through LD_AUDIT, for each file that it loads into a process.
namespace fpmatrix::loader {

/// The file to which lines are appended: "L", a library's name, a tab and its path; "E", a tab and
/// the path of an executable; or "M" and the control words of a process that has changed them.
inline constexpr const char* log_variable = "FPMATRIX_LOADER_LOG";
/// A folder of changes. A link with a library's name makes the loader take the link's target
/// instead. A file that has a binary's name, a dash and its size holds patches for it.
inline constexpr const char* changes_variable = "FPMATRIX_LOADER_CHANGES";

/// In a file of patches, each of these is followed by its bytes.
struct PatchHeader {
  std::int64_t address;  ///< As in the binary's own listing.
  std::int32_t length;
  std::int32_t is_new_code;  ///< If not 0, the address is outside the binary, and starts a page.
};

using PathText = std::array<char, PATH_MAX>;

/// Returns the real path of a loaded file. That of a copy in a run's folder is the original's.
inline const char* path_of(const link_map& loaded, PathText& text) {
  if (realpath(*loaded.l_name != '\0' ? loaded.l_name : "/proc/self/exe", text.data()) == nullptr)
    return nullptr;
  const char* root = std::getenv(file_guard::root_variable);
  const bool is_copy = root != nullptr && std::strncmp(text.data(), root, std::strlen(root)) == 0;
  return text.data() + (is_copy ? std::strlen(root) : 0);
}

}  // namespace fpmatrix::loader
