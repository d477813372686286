#pragma once

#include <atomic>
#include <optional>

#include "driver/subject/program/run.hpp"
#include "support/files.hpp"

namespace fpmatrix::experiment {

/// A cache of runs on disk, which lets a later command resume a search. It is thread-safe. The
/// caller's keys must change with everything that a run depends on.
class SavedRuns {
 public:
  /// With an empty path, nothing is cached.
  explicit SavedRuns(fs::path folder) : folder_(std::move(folder)) {}

  /// Returns the run, or nothing if it is not cached or its file is damaged.
  [[nodiscard]] std::optional<program::Run> find(const std::string& key) const;
  /// Caches the run. It does nothing once this object has saved 1 GiB.
  void save(const std::string& key, const program::Run& run);
  void clear();

 private:
  fs::path folder_;
  std::atomic<std::size_t> bytes_saved_{0};
};

}  // namespace fpmatrix::experiment
