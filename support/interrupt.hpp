#pragma once

#include <chrono>

#include "support/files.hpp"

namespace fpmatrix {

/// Makes SIGINT, SIGTERM and SIGHUP only set a flag, so that child processes can be ended cleanly.
void catch_interrupts();
bool interrupted();
/// Throws Interrupted if a signal has arrived, or if a Deadline has passed.
void check_interrupt();

/// While a Deadline exists and its time has passed, check_interrupt throws in every thread.
class Deadline {
 public:
  using Time = std::chrono::steady_clock::time_point;
  /// Returns the time `seconds` from now. For 0, it returns a time that is never reached.
  static Time after(double seconds);

  explicit Deadline(Time time);
  ~Deadline();
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;

 private:
  Time outer_;
};

/// Reads a file that may block for ever, such as a terminal or a pipe. During the read, SIGINT and
/// SIGTERM kill the process.
std::string read_until_interrupted(const fs::path& file);

}  // namespace fpmatrix
