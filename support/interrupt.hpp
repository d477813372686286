#pragma once

#include <chrono>

#include "support/files.hpp"

namespace fpmatrix {

/// From here on SIGINT, SIGTERM and SIGHUP only set a flag, so that children can be ended in order.
void catch_interrupts();
bool interrupted();
/// Throws Interrupted if a signal has come, or if a Deadline has passed.
void check_interrupt();

/// While it lives, check_interrupt throws in every thread once the time has come.
class Deadline {
 public:
  using Time = std::chrono::steady_clock::time_point;
  /// The time that is `seconds` from now. For 0 it never comes.
  static Time after(double seconds);

  explicit Deadline(Time time);
  ~Deadline();
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;

 private:
  Time outer_;
};

/// For a terminal or a pipe, which may never end: meanwhile a signal ends the process.
std::string read_until_interrupted(const fs::path& file);

}  // namespace fpmatrix
