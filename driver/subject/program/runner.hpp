#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "driver/subject/program/program.hpp"
#include "driver/subject/program/run.hpp"
#include "driver/subject/program/run_output.hpp"

namespace fpmatrix::program {

inline constexpr double default_timeout_seconds = 60;
/// How long the processes that a program leaves behind may go on, unless --timeout is given.
inline constexpr double child_seconds = 5;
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
  std::string preloaded;         ///< One of fpmatrix's libraries to load into the program, if any.
  std::optional<Digits> digits;  ///< If set, it replaces Program::digits.
};

/// A run's executable has this path below its folder, unless a shell command starts it.
inline const fs::path bare_executable = "/program";

/// Runs executables of the program, each in a fresh copy of its data. A run that misses one of the
/// user's files is repeated with it. It is thread-safe.
class Runner {
 public:
  Runner(Program program, const fs::path& folder);

  Run run(const fs::path& executable, const Limits& limits, const RunOptions& options = {});
  /// Returns a digest of the program's arguments, standard input and data files.
  [[nodiscard]] std::string inputs_digest() const;

 private:
  Run run_with_its_data(const Runnable& runnable, const Limits& limits, const RunOptions& options);
  [[nodiscard]] std::string relocated_paths(const std::string& text, const Runnable& runnable,
                                            const RunFolder& folder) const;
  Command command_for(const Runnable& runnable, const Limits& limits, const RunOptions& options,
                      RunFolder& folder) const;
  bool supply_missed_files(const UsedPaths& used, const RunFolder& folder);
  std::unique_ptr<RunFolder> take_folder();
  [[nodiscard]] std::string relocated(const std::string& argument, const RunFolder& folder) const;

  Program program_;
  fs::path folder_;
  DataFiles data_;
  bool is_complete_;         ///< Whether the data held the user's whole folder from the start.
  std::set<fs::path> used_;  ///< The user's files that runs have opened.
  std::atomic<bool> leaves_process_ = false;
  fs::path input_ = "/dev/null";
  std::map<std::string, std::string> environment_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<RunFolder>> idle_;
  int folders_made_ = 0;
};

}  // namespace fpmatrix::program
