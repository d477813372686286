#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace fpmatrix::experiment {

/// Shows on stderr the stage of a search, the time that it has taken, and each fact once it is
/// proved. A terminal gets one line that is redrawn; a log gets a line every few seconds.
class SearchProgress {
 public:
  explicit SearchProgress(std::string label);
  /// On a terminal it erases what it has shown, to make room for the answer.
  ~SearchProgress();
  SearchProgress(const SearchProgress&) = delete;
  SearchProgress& operator=(const SearchProgress&) = delete;

  /// Starts a stage. If it `may_end_early`, no estimate of the time left is shown.
  void begin_stage(std::string name, bool may_end_early = false);
  /// Sets how many of the stage's steps are done, from which the time left is estimated. The steps
  /// should be of similar cost.
  void count(std::size_t done, std::size_t total);
  void announce(const std::string& fact);

 private:
  using Clock = std::chrono::steady_clock;

  void show_stage();
  void print(const std::string& line, bool stays);

  std::string label_;
  int columns_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point counting_since_;
  std::string stage_;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
  int lines_shown_ = 0;
  bool may_end_early_ = false;
  bool ending_ = false;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::thread ticker_;
};

}  // namespace fpmatrix::experiment
