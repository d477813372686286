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
  fs::path folder;                                 ///< Empty: ours.
  fs::path input = "/dev/null";                    ///< Read as standard input.
  std::map<std::string, std::string> environment;  ///< Added to ours.
  double timeout_seconds = 0;                      ///< 0: none.
  bool line_restarts_timeout = false;              ///< The timeout is per line of stdout.
  std::size_t output_limit = 1 << 28;              ///< Bytes of stdout and stderr together.
  std::function<void(std::string_view)> on_line;   ///< Sees each line of stdout as it comes.
  double cpu_seconds_limit = 0;     ///< 0: none. Unlike the timeout, it holds on a loaded machine.
  std::size_t file_size_limit = 0;  ///< 0: none. Past it, the command gets SIGXFSZ.
  /// Given stdout and stderr so far: whether it waits in a queue, which the timeout does not count.
  std::function<bool(std::string_view, std::string_view)> is_queued;
  /// Sees each line of stdout as it comes. The command is stopped once this returns true.
  std::function<bool(std::string_view)> stops_at_line;
};

enum class Ending { exited, signalled, timed_out, too_much_output, stopped };

struct Finished {
  Ending ending = Ending::exited;
  int code = 0;  ///< The exit status or the signal.
  std::string out;
  std::string err;
  double seconds = 0;
  double cpu_seconds = 0;

  [[nodiscard]] bool ok() const { return ending == Ending::exited && code == 0; }
  /// "exit status 3", "killed by signal 11 (Segmentation fault)", ...
  [[nodiscard]] std::string describe() const;
};

/// Runs the command in a process group of its own, which is ended whatever happens.
/// Throws Error if it cannot be started, and Interrupted after Ctrl-C.
Finished run_process(const Command& command);

/// The processor time of this process, and of the commands that it has finished running.
double cpu_seconds_used();

}  // namespace fpmatrix
