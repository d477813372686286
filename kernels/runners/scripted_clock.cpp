// This library is preloaded into a user's program to replace its clocks. Each reading advances the
// time by a step that depends only on the thread's number of readings so far, so every run measures
// the same durations. FPMATRIX_CLOCK holds four numbers: the time of day at the start and the time
// since the machine started, both in seconds; the microseconds to add to every clock; and 1 for
// long steps or 0 for the shortest.
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

namespace {

constexpr long micro = 1'000'000;

long start_of_run = 0;
long uptime_at_start = 0;
long offset = 0;
int is_slow = 0;

[[gnu::constructor]] void read_script() {
  if (const char* script = std::getenv("FPMATRIX_CLOCK"))
    std::sscanf(script, "%ld %ld %ld %d", &start_of_run, &uptime_at_start, &offset, &is_slow);
}

/// Returns the microseconds since the start. The first long steps change even a timer that prints
/// one digit. Later ones are shorter, so that a program does not reach its own time limit.
long next_reading() {
  [[gnu::tls_model("initial-exec")]] static thread_local long readings = 0;
  [[gnu::tls_model("initial-exec")]] static thread_local long elapsed = 0;
  const long count = readings++;
  const long step = is_slow == 0 ? 1 : count < 32 ? 611'953 : count < 4096 ? 6'113 : 61;
  elapsed += step + step * (count * count % 7) / 10;
  return offset + elapsed;
}

timeval reading_from(long start_seconds) {
  const long elapsed = next_reading();
  return {start_seconds + elapsed / micro, elapsed % micro};
}

/// Returns whether the caller is the CUDA driver, whose own time limits need the real clock.
bool is_gpu_driver(void* caller) {
  [[gnu::tls_model("initial-exec")]] static thread_local void* last_caller = nullptr;
  [[gnu::tls_model("initial-exec")]] static thread_local bool last_answer = false;
  if (caller != last_caller) {
    Dl_info library{};
    last_answer =
        dladdr(caller, &library) != 0 && (std::strstr(library.dli_fname, "/libcuda.") != nullptr ||
                                          std::strstr(library.dli_fname, "/libnvidia") != nullptr);
    last_caller = caller;
  }
  return last_answer;
}

timespec read_clock(clockid_t clock, void* caller) {
  if (timespec real{}; is_gpu_driver(caller)) {
    syscall(SYS_clock_gettime, clock, &real);
    return real;
  }
  const bool is_of_day = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
  const bool is_of_processor =
      clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID || clock < 0;
  const timeval now = reading_from(is_of_day         ? start_of_run
                                   : is_of_processor ? 0
                                                     : uptime_at_start);
  return {now.tv_sec, now.tv_usec * 1000};
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int clock_gettime(clockid_t clock, timespec* result) noexcept {
  *result = read_clock(clock, __builtin_return_address(0));
  return 0;
}

int timespec_get(timespec* result, int base) noexcept {
  *result = read_clock(CLOCK_REALTIME, __builtin_return_address(0));
  return base;
}

int gettimeofday(timeval* result, void*) noexcept {
  const timespec now = read_clock(CLOCK_REALTIME, __builtin_return_address(0));
  *result = {now.tv_sec, now.tv_nsec / 1000};
  return 0;
}

time_t time(time_t* result) noexcept {
  const time_t now = read_clock(CLOCK_REALTIME, __builtin_return_address(0)).tv_sec;
  if (result != nullptr) *result = now;
  return now;
}

clock_t clock() noexcept {
  return next_reading();
}

clock_t times(tms* result) noexcept {
  const clock_t ticks = next_reading() / 10'000;
  *result = {.tms_utime = ticks};
  return 100 * uptime_at_start + ticks;
}

int getrusage(int, rusage* result) noexcept {
  *result = {.ru_utime = reading_from(0)};
  return 0;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
