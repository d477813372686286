#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "driver/subject/program/program.hpp"
#include "driver/subject/program/run.hpp"
#include "driver/subject/program/run_folder.hpp"

namespace fpmatrix::program {

inline constexpr double default_timeout_seconds = 60;
inline constexpr std::size_t output_limit = 32 << 20;
inline constexpr std::size_t file_limit = std::size_t{1} << 30;

struct Limits {
  double seconds = default_timeout_seconds;
  double cpu_seconds = 0;  ///< 0 means no limit.
  std::size_t output = output_limit;
};

/// Returns limits that let a run take `slack` times as long as a finished one, and at least
/// `least_cpu_seconds`. The limit on processor time tells an endless loop from a loaded machine.
Limits limits_from(const Run& finished, double slack, double least_cpu_seconds);

struct RunOptions {
  Strings launcher;                                ///< The command prefix for the executable.
  std::map<std::string, std::string> environment;  ///< Variables to add to our environment.
  /// Is called for each line of stdout as it arrives. If it returns true, the run is stopped.
  std::function<bool(std::string_view)> stops_at_line;
};

/// Runs executables of the program, each in a fresh copy of its data. It is thread-safe.
class Runner {
 public:
  Runner(Program program, fs::path folder);

  Run run(const fs::path& executable, const Limits& limits, const RunOptions& options = {});
  /// Returns whether runs get a copy of the user's whole folder.
  [[nodiscard]] bool has_all_data() const { return data_.complete; }
  /// Returns a digest of the program's arguments, standard input and named data files.
  [[nodiscard]] std::string inputs_digest() const;

 private:
  Run run_once(const fs::path& executable, const Limits& limits, const RunOptions& options);
  std::unique_ptr<RunFolder> take_folder();
  [[nodiscard]] std::string relocated(const std::string& argument, const RunFolder& folder) const;

  Program program_;
  fs::path folder_;
  DataFiles data_;
  fs::path input_ = "/dev/null";
  std::map<std::string, std::string> environment_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<RunFolder>> idle_;
  int folders_made_ = 0;
};

}  // namespace fpmatrix::program
