#include "support/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

namespace fpmatrix {
namespace {

std::string_view environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_capable_terminal(int descriptor) {
  return isatty(descriptor) != 0 && environment_value("TERM") != "dumb";
}

}  // namespace

int redrawable_columns() {
  if (!is_capable_terminal(STDERR_FILENO)) return 0;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

Painter Painter::for_stdout(ColourMode mode) {
  if (mode != ColourMode::automatic) return {mode == ColourMode::always};
  return {is_capable_terminal(STDOUT_FILENO) && environment_value("NO_COLOR").empty()};
}

std::string Painter::operator()(TextColour ink, std::string_view text) const {
  return enabled ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(ink), text)
                 : std::string(text);
}

Progress::Progress(std::string label, std::size_t total)
    : label_(std::move(label)), total_(total), redraws_(is_capable_terminal(STDERR_FILENO)) {}

Progress::~Progress() {
  if (redraws_) std::fputs("\r\x1b[K", stderr);
}

void Progress::set(std::size_t done, std::size_t total, std::string_view detail) {
  const std::lock_guard lock(mutex);
  done_ = done;
  total_ = total;
  show(detail);
}

void Progress::advance(std::string_view detail) {
  const std::lock_guard lock(mutex);
  ++done_;
  show(detail);
}

void Progress::show(std::string_view detail) {
  const auto now = std::chrono::steady_clock::now();
  if (now - shown_at < std::chrono::milliseconds(redraws_ ? 50 : 5000)) return;
  shown_at = now;
  const std::string line = fmt::format("{} [{}/{}] {}", label_, done_, total_, detail);
  // A line that wraps cannot be redrawn.
  std::fputs((redraws_ ? fmt::format("\r{:.79}\x1b[K", line) : line + "\n").c_str(), stderr);
}

}  // namespace fpmatrix
