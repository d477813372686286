#pragma once

#include <array>
#include <map>
#include <mutex>

#include "driver/numerics/saved/parts.hpp"
#include "driver/subject/program/run.hpp"

namespace fpmatrix::program {

/// Keeps a copy of a binary file whose listing has digests, until fpmatrix ends. Files with equal
/// listings share one copy. Returns nothing if the copies would take too much of the disk.
std::optional<fs::path> keep_copy(const fs::path& file, const std::string& listing);

/// Returns the key of a listing in Run::kept_files.
std::string listing_key(std::string_view listing);

/// Compares the variables that listings show only as digests, by reading the kept copies of their
/// files. It remembers its answers, and is thread-safe.
class LargeVariables {
 public:
  explicit LargeVariables(double tolerance) : tolerance_(tolerance) {}

  /// Compares the variable of one line of the first listing. Returns nothing if that line has no
  /// digest, or if either file was not kept or cannot be read.
  std::optional<compare::Part> find(std::string_view line, const std::array<const Run*, 2>& runs,
                                    const std::array<std::string_view, 2>& listings);

 private:
  double tolerance_;
  std::mutex mutex_;
  std::map<std::array<fs::path, 2>, compare::Parts> known_;
};

}  // namespace fpmatrix::program
