#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <ctime>

#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/process_starts.hpp"

namespace fpmatrix {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

bool exceeds(double seconds, double limit) {
  return limit > 0 && seconds > limit;
}

double cpu_seconds_in(const rusage& usage) {
  return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
         (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) {
      throw Error("cannot make a pipe: {}", std::strerror(errno));
    }
  }
  ~Pipe() {
    close_end(0);
    close_end(1);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  [[nodiscard]] int reader() const { return ends_[0]; }
  [[nodiscard]] int writer() const { return ends_[1]; }
  void close_writer() { close_end(1); }

  void read_into(std::string& text) {
    std::array<char, 1 << 16> buffer;
    const ssize_t count = read(reader(), buffer.data(), buffer.size());
    if (count > 0) {
      text.append(buffer.data(), count);
    } else if (count == 0 || errno != EINTR) {
      close_end(0);
    }
  }

 private:
  void close_end(int end) {
    if (ends_[end] >= 0) close(std::exchange(ends_[end], -1));
  }
  std::array<int, 2> ends_{};
};

Strings environment_of(const Command& command) {
  Strings entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!command.environment.contains(name)) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : command.environment) {
    entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

std::vector<char*> c_strings(Strings& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

struct Launch {
  const Command& command;
  const char* program;
  char* const* argv;
  char* const* envp;
  int out;
  int err;
  int alive;  ///< Is inherited and never written, so it closes when the last descendant ends.
  int error = 0;
};

/// Sets up the child process and calls execve. The child shares our memory, so it may only make
/// system calls.
int exec_child(void* argument) {
  Launch& launch = *static_cast<Launch*>(argument);
  const Command& command = launch.command;
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  const rlimit file_size{command.file_size_limit, command.file_size_limit};
  if (command.file_size_limit > 0) setrlimit(RLIMIT_FSIZE, &file_size);
  if (command.wait_for_children_seconds > 0) fcntl(launch.alive, F_SETFD, 0);
  const int input = open(command.input.c_str(), O_RDONLY | O_CLOEXEC);
  if (input >= 0 && dup2(input, 0) >= 0 && dup2(launch.out, 1) >= 0 && dup2(launch.err, 2) >= 0 &&
      (command.folder.empty() || chdir(command.folder.c_str()) == 0)) {
    execve(launch.program, launch.argv, launch.envp);
  }
  launch.error = errno;
  return 127;
}

/// A running child process. Ending it also ends its whole process group.
class Child {
 public:
  Child(const Command& command, Pipe& out, Pipe& err, Pipe& alive) {
    const auto program = find_program(command.words.at(0));
    if (!program) throw Error("cannot run {}: no such program", command.words[0]);
    Strings words = command.words;
    Strings environment = environment_of(command);
    const auto argv = c_strings(words);
    const auto envp = c_strings(environment);
    Launch launch{command,      program->c_str(), argv.data(),   envp.data(),
                  out.writer(), err.writer(),     alive.writer()};
    const std::shared_lock starting(process_starts);
    // The child shares our memory until the exec. In a study, copying that memory would take longer
    // than a link step.
    alignas(16) std::array<char, 1 << 15> stack;
    pid_ =
        clone(exec_child, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &launch);
    if (pid_ < 0) launch.error = errno;
    out.close_writer();
    err.close_writer();
    alive.close_writer();
    if (launch.error != 0) {
      end();
      throw Error("cannot run {}: {}", words[0], std::strerror(launch.error));
    }
  }
  ~Child() { end(); }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Returns whether the child has exited. It does not reap the child, so another process cannot
  /// reuse the id of its process group.
  [[nodiscard]] bool exited() const {
    siginfo_t info{};
    return pid_ < 0 || waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
  }

  /// Returns the processor time that the child has used so far.
  [[nodiscard]] double cpu_seconds() const {
    clockid_t clock{};
    timespec used{};
    if (pid_ >= 0 && clock_getcpuclockid(pid_, &clock) == 0 && clock_gettime(clock, &used) == 0) {
      return used.tv_sec + used.tv_nsec * 1e-9;
    }
    return cpu_seconds_in(usage_);
  }

  /// Kills the process group, reaps the child, and returns its wait status.
  int end() {
    if (pid_ < 0) return status_;
    // SIGTERM comes first, so that Ninja can end its commands, which have their own groups.
    if (!exited()) kill(-pid_, SIGTERM);
    for (const auto start = Clock::now(); !exited() && seconds_since(start) < 2;)
      poll(nullptr, 0, 2);
    kill(-pid_, SIGKILL);
    wait4(std::exchange(pid_, -1), &status_, 0, &usage_);
    return status_;
  }

 private:
  pid_t pid_ = -1;
  int status_ = 0;
  rusage usage_{};
};

}  // namespace

std::string Finished::describe() const {
  switch (ending) {
    case Ending::exited:
      return fmt::format("exit status {}", code);
    case Ending::signalled:
      return fmt::format("killed by signal {} ({})", code, strsignal(code));
    case Ending::timed_out:
      return "timed out";
    case Ending::too_much_output:
      return "stopped at the output limit";
    case Ending::stopped:
      return "stopped early";
  }
  return {};
}

Finished run_process(const Command& command) {
  check_interrupt();
  Pipe out;
  Pipe err;
  Pipe alive;
  const auto start = Clock::now();
  auto timeout_start = start;
  Child child(command, out, err, alive);
  auto last_seen_running = start;
  Finished finished;
  std::size_t line_start = 0;
  const bool by_line = command.on_line || command.line_restarts_timeout || command.stops_at_line;
  while (finished.ending == Ending::exited) {
    check_interrupt();
    const bool exited = child.exited();
    if (!exited) last_seen_running = Clock::now();
    const bool open = out.reader() >= 0 || err.reader() >= 0;
    const bool has_children =
        command.wait_for_children_seconds > 0 && (open || alive.reader() >= 0);
    const bool is_over = exited && (!has_children || seconds_since(last_seen_running) >
                                                         command.wait_for_children_seconds);
    // Killing the group now closes any pipes that a leftover grandchild holds open.
    if (is_over) child.end();
    finished.left_process |= is_over && has_children;
    if (is_over && !open) break;
    std::array<pollfd, 3> ready{
        {{out.reader(), POLLIN, 0}, {err.reader(), POLLIN, 0}, {alive.reader(), POLLIN, 0}}};
    if (poll(ready.data(), ready.size(), open ? 20 : 1) == 0 && is_over) break;
    if (std::string nothing; ready[2].revents != 0) alive.read_into(nothing);
    if (ready[0].revents != 0) out.read_into(finished.out);
    if (ready[1].revents != 0) err.read_into(finished.err);
    for (std::size_t end = 0;
         by_line && (end = finished.out.find('\n', line_start)) != std::string::npos;
         line_start = end + 1) {
      const std::string_view line(&finished.out[line_start], end - line_start);
      if (command.on_line) command.on_line(line);
      if (command.stops_at_line && command.stops_at_line(line)) {
        finished.ending = Ending::stopped;
        finished.out.resize(end + 1);
      }
      if (command.line_restarts_timeout) timeout_start = Clock::now();
    }
    if (command.is_queued && command.is_queued(finished.out, finished.err)) {
      timeout_start = Clock::now();
    }
    if (finished.out.size() + finished.err.size() > command.output_limit) {
      finished.ending = Ending::too_much_output;
    } else if (!exited && (exceeds(seconds_since(timeout_start), command.timeout_seconds) ||
                           exceeds(child.cpu_seconds(), command.cpu_seconds_limit))) {
      finished.ending = Ending::timed_out;
    }
  }
  const int status = child.end();
  check_interrupt();
  finished.seconds = seconds_since(start);
  finished.cpu_seconds = child.cpu_seconds();
  if (finished.ending == Ending::exited) {
    if (WIFSIGNALED(status)) finished.ending = Ending::signalled;
    finished.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  }
  return finished;
}

double cpu_seconds_used() {
  rusage own{};
  rusage children{};
  getrusage(RUSAGE_SELF, &own);
  getrusage(RUSAGE_CHILDREN, &children);
  return cpu_seconds_in(own) + cpu_seconds_in(children);
}

}  // namespace fpmatrix
