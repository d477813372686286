#include "support/interrupt.hpp"

#include <atomic>
#include <csignal>

#include "support/error.hpp"

namespace fpmatrix {
namespace {
std::atomic<bool> signal_came{false};
std::atomic<Deadline::Time> deadline{Deadline::Time::max()};
}  // namespace

void catch_interrupts() {
  const auto note = [](int) { signal_came = true; };
  std::signal(SIGINT, note);
  std::signal(SIGTERM, note);
  // nohup asks for hang-ups to be ignored.
  if (std::signal(SIGHUP, note) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

bool interrupted() {
  return signal_came;
}

void check_interrupt() {
  if (interrupted() || Deadline::Time::clock::now() >= deadline.load()) throw Interrupted{};
}

Deadline::Time Deadline::after(double seconds) {
  constexpr double year = 365 * 24 * 3600;
  if (seconds <= 0 || seconds > year) return Time::max();
  return Time::clock::now() +
         std::chrono::duration_cast<Time::duration>(std::chrono::duration<double>(seconds));
}

Deadline::Deadline(Time time) : outer_(deadline.exchange(std::min(time, deadline.load()))) {}

Deadline::~Deadline() {
  deadline = outer_;
}

std::string read_until_interrupted(const fs::path& file) {
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
  check_interrupt();
  std::string content = read_file(file);
  catch_interrupts();
  return content;
}

}  // namespace fpmatrix
