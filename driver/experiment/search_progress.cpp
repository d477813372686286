#include "driver/experiment/search_progress.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/terminal.hpp"

namespace fpmatrix::experiment {
namespace {

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

SearchProgress::SearchProgress(std::string label)
    : label_(std::move(label)), columns_(redrawable_columns()) {
  ticker_ = std::thread([this] {
    const std::chrono::milliseconds interval(columns_ > 0 ? 200 : 5000);
    std::unique_lock lock(mutex_);
    while (!ended_.wait_for(lock, interval, [this] { return ending_; })) show_stage();
  });
}

SearchProgress::~SearchProgress() {
  {
    const std::lock_guard lock(mutex_);
    ending_ = true;
  }
  ended_.notify_one();
  ticker_.join();
  if (columns_ == 0) return;
  if (lines_shown_ > 0) std::fputs(fmt::format("\x1b[{}A", lines_shown_).c_str(), stderr);
  std::fputs("\r\x1b[J", stderr);
}

void SearchProgress::begin_stage(std::string name, bool may_end_early) {
  const std::lock_guard lock(mutex_);
  const bool is_first = stage_.empty();
  stage_ = std::move(name);
  may_end_early_ = may_end_early;
  total_ = 0;
  if (is_first) show_stage();
}

void SearchProgress::count(std::size_t done, std::size_t total) {
  const std::lock_guard lock(mutex_);
  if (done == 0) counting_since_ = Clock::now();
  done_ = done;
  total_ = total;
}

void SearchProgress::announce(const std::string& fact) {
  const std::lock_guard lock(mutex_);
  print(fact, true);
}

void SearchProgress::show_stage() {
  constexpr std::size_t fewest_steps_for_estimate = 4;
  if (stage_.empty()) return;
  std::string line = stage_;
  if (total_ > 0) line += fmt::format(", {} of {}", done_, total_);
  if (!may_end_early_ && total_ > done_ && done_ >= fewest_steps_for_estimate) {
    const double left = seconds_since(counting_since_) / done_ * (total_ - done_);
    line += fmt::format(", about {:.0f} s left in this stage", std::ceil(left));
  }
  print(line + " ...", false);
}

void SearchProgress::print(const std::string& line, bool stays) {
  std::string text = fmt::format("{} [{:.0f} s] {}", label_, seconds_since(started_), line);
  if (columns_ > 0) {
    // A line that wraps cannot be redrawn. Cut the status line, and count the rows of the others.
    if (!stays) text.resize(std::min<std::size_t>(text.size(), columns_ - 1));
    if (stays) lines_shown_ += static_cast<int>((text.size() + columns_ - 1) / columns_);
    text.insert(0, "\r\x1b[K");
  }
  if (stays || columns_ == 0) text += '\n';
  std::fputs(text.c_str(), stderr);
}

}  // namespace fpmatrix::experiment
