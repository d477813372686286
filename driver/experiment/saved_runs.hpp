#pragma once

#include <atomic>
#include <optional>

#include "driver/subject/program/run.hpp"
#include "support/files.hpp"

namespace fpmatrix::experiment {

/// Runs that are kept in a folder, so that a search can go on in a later command. Any thread may
/// call it. The caller's keys must change with everything that a run depends on.
class SavedRuns {
 public:
  /// With an empty path, nothing is kept.
  explicit SavedRuns(fs::path folder) : folder_(std::move(folder)) {}

  /// Nothing if there is no such run, or if its file is damaged.
  [[nodiscard]] std::optional<program::Run> find(const std::string& key) const;
  /// Does nothing once this object has saved 1 GiB.
  void save(const std::string& key, const program::Run& run);
  void clear();

 private:
  fs::path folder_;
  std::atomic<std::size_t> bytes_saved_{0};
};

}  // namespace fpmatrix::experiment
