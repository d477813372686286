#include "driver/support/interrupt.hpp"

#include <atomic>
#include <csignal>

#include "driver/support/error.hpp"

namespace fpmatrix {
namespace {
std::atomic<bool> signal_came{false};
}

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
  if (interrupted()) throw Interrupted{};
}

}  // namespace fpmatrix
