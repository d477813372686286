// This library is preloaded into a user's program to replace its clocks. Each reading advances the
// time by a step that depends only on the number of readings so far, so every run measures the same
// durations. FPMATRIX_CLOCK_START gives the starting time, in seconds.
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>

#include <atomic>
#include <cstdlib>
#include <ctime>

namespace {

constexpr long micro = 1'000'000;

/// Returns the next reading, in microseconds. The first steps are long enough to change a timer
/// that prints one digit. Later ones are short, so that a program does not reach its own timeout.
long scripted_time() {
  static std::atomic<long> readings{0};
  static std::atomic<long> elapsed{0};
  const long count = readings++;
  const long step = count < 32 ? 611'953 : count < 4096 ? 6'113 : 61;
  const char* start = std::getenv("FPMATRIX_CLOCK_START");
  elapsed += step + step * (count * count % 7) / 10;
  return elapsed + (start == nullptr ? 0 : std::strtol(start, nullptr, 10) * micro);
}

timeval scripted_timeval() {
  const long now = scripted_time();
  return {now / micro, now % micro};
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int clock_gettime(clockid_t, timespec* result) noexcept {
  const timeval now = scripted_timeval();
  *result = {now.tv_sec, now.tv_usec * 1000};
  return 0;
}

int timespec_get(timespec* result, int base) noexcept {
  clock_gettime(CLOCK_REALTIME, result);
  return base;
}

int gettimeofday(timeval* result, void*) noexcept {
  *result = scripted_timeval();
  return 0;
}

time_t time(time_t* result) noexcept {
  const time_t now = scripted_timeval().tv_sec;
  if (result != nullptr) *result = now;
  return now;
}

clock_t clock() noexcept {
  return scripted_time();
}

clock_t times(tms* result) noexcept {
  const clock_t ticks = scripted_time() / 10'000;
  *result = {.tms_utime = ticks};
  return ticks;
}

int getrusage(int, rusage* result) noexcept {
  *result = {.ru_utime = scripted_timeval()};
  return 0;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
