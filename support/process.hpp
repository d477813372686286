#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix {

struct Command {
  Strings words;
  fs::path folder;               ///< The working directory. If empty, ours is used.
  fs::path input = "/dev/null";  ///< The file to use as standard input.
  std::map<std::string, std::string> environment;  ///< Variables to add to our environment.
  double timeout_seconds = 0;                      ///< 0 means no timeout.
  bool line_restarts_timeout = false;  ///< If true, each line of stdout restarts the timeout.
  std::size_t output_limit = 1 << 28;  ///< The most bytes of stdout and stderr together.
  /// Is called for each line of stdout as it arrives.
  std::function<void(std::string_view)> on_line;
  /// The limit on processor time, or 0 for none. Unlike the timeout, it does not depend on load.
  double cpu_seconds_limit = 0;
  std::size_t file_size_limit = 0;  ///< 0 means no limit. A larger file raises SIGXFSZ.
  /// Takes stdout and stderr so far, and returns whether the command is still waiting in a batch
  /// queue. That time does not count towards the timeout.
  std::function<bool(std::string_view, std::string_view)> is_queued;
  /// Is called for each line of stdout as it arrives. If it returns true, the command is stopped.
  std::function<bool(std::string_view)> stops_at_line;
  /// How long the processes that the command leaves behind may go on after it has exited.
  double wait_for_children_seconds = 0;
};

enum class Ending { exited, signalled, timed_out, too_much_output, stopped };

struct Finished {
  Ending ending = Ending::exited;
  int code = 0;  ///< The exit status or the signal.
  std::string out;
  std::string err;
  double seconds = 0;
  double cpu_seconds = 0;
  bool left_process = false;  ///< Whether a process outlived `wait_for_children_seconds`.

  [[nodiscard]] bool ok() const { return ending == Ending::exited && code == 0; }
  /// Returns text such as "exit status 3" or "killed by signal 11 (Segmentation fault)".
  [[nodiscard]] std::string describe() const;
};

/// Runs the command in its own process group, and always kills that group afterwards.
/// Throws Error if the command cannot be started, and Interrupted after Ctrl-C.
Finished run_process(const Command& command);

/// Returns the processor time of this process and of the commands that have finished.
double cpu_seconds_used();

}  // namespace fpmatrix
