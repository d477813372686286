// Preloaded into a compiler, this makes it a server. See compiler_server.hpp.
#include "compiler_server.hpp"

#include <dlfcn.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace fpmatrix::compiler_server {
namespace {

using Main = int (*)(int, char**, char**);
Main compilers_main;
Request request;

struct Job {
  pid_t process;
  int reply;
};
std::array<Job, 4096> jobs;

char** list_of_words(char*& next, int count) {
  auto** words = static_cast<char**>(std::calloc(count + 1, sizeof(char*)));
  for (int k = 0; k < count; ++k, next += std::strlen(next) + 1) words[k] = next;
  return words;
}

/// Does what the compiler would have done, had the client started it.
[[noreturn]] void compile(const Files& files) {
  if (fchdir(files[folder]) != 0) _exit(126);
  dup2(files[output], STDOUT_FILENO);
  dup2(files[errors], STDERR_FILENO);
  char* next = request.words.data();
  char** arguments = list_of_words(next, request.arguments);
  environ = list_of_words(next, request.variables);
  std::exit(compilers_main(request.arguments, arguments, environ));
}

Job& job_of(pid_t process) {
  Job* job = jobs.data();
  while (job->process != process && job != &jobs.back()) ++job;
  return *job;
}

void report_ended_jobs() {
  int status = 0;
  for (pid_t process = 0; (process = waitpid(-1, &status, WNOHANG)) > 0;) {
    const unsigned char code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    Job& job = job_of(process);
    send(job.reply, &code, 1, MSG_NOSIGNAL);
    close(job.reply);
    job.process = 0;
  }
}

int serve(int /*count*/, char** /*arguments*/, char** /*variables*/) {
  const int socket = std::atoi(std::getenv(socket_variable));
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_ended, nullptr);
  const int endings = signalfd(-1, &child_ended, SFD_CLOEXEC | SFD_NONBLOCK);
  send(socket, "", 1, MSG_NOSIGNAL);
  for (;;) {
    std::array<pollfd, 2> events{{{socket, POLLIN, 0}, {endings, POLLIN, 0}}};
    poll(events.data(), events.size(), -1);
    if (signalfd_siginfo ended{}; read(endings, &ended, sizeof ended) > 0) report_ended_jobs();
    if (events[0].revents == 0) continue;
    Message message(request, sizeof request);
    if (recvmsg(socket, &message.header, MSG_CMSG_CLOEXEC) <= 0) _exit(0);
    const Files files = message.files();
    const pid_t process = fork();
    if (process == 0) {
      close(socket);
      sigprocmask(SIG_UNBLOCK, &child_ended, nullptr);
      compile(files);
    }
    for (const File file : {output, errors, folder}) close(files[file]);
    if (process > 0) job_of(0) = {process, files[reply]};
    if (process < 0) close(files[reply]);
  }
}

}  // namespace

/// The C library calls a program's main from this function.
extern "C" int __libc_start_main(  // NOLINT(readability-identifier-naming)
    Main main, int count, char** arguments, void* start, void* end, void* loader_end, void* stack) {
  compilers_main = main;
  const auto next =
      reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, "__libc_start_main"));
  return next(serve, count, arguments, start, end, loader_end, stack);
}

}  // namespace fpmatrix::compiler_server
