#pragma once

#include <map>
#include <vector>

#include "kernels/runners/file_guard.hpp"
#include "support/process.hpp"

// Keeps builds and runs from changing the user's files, through a preloaded library. The library's
// side is described in kernels/runners/file_guard.hpp.
namespace fpmatrix::build {

struct WriteGuard {
  std::vector<fs::path> kept;  ///< The user's folders.
  std::vector<fs::path> free;  ///< Scratch folders, which may lie inside the user's.
  fs::path log;                ///< If empty, no events are logged.
  fs::path root;               ///< For a run, the tree of copies that writes go to.

  /// Guards the command and all that it starts. It clears the log.
  void apply_to(Command& command) const;
  /// Returns the texts of the logged events, by their kind.
  [[nodiscard]] std::map<file_guard::Event, Strings> events() const;
};

/// Returns the assignment that makes every write of a command, and of all that it starts, count as
/// a result.
std::string start_assignment();

/// Returns the words that start a command with one of fpmatrix's libraries loaded, such as
/// "fpmatrix-clock.so", or one at an absolute path. A launcher before them does not load it.
Strings preloading(const std::string& library);

/// Returns whether this line is the loader's complaint that a 32-bit program cannot load one of
/// those libraries.
bool is_preload_error(std::string_view line);

/// Returns the word for one of our libraries in LD_PRELOAD. That cannot hold a path with a space,
/// so such a library has its bare name, and WriteGuard::apply_to lets it be found by its folder.
fs::path name_to_preload(const std::string& library);

}  // namespace fpmatrix::build
