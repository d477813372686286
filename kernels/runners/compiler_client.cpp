// fpmatrix-compile --serve LIBRARY COMPILER... -- COMMAND...   runs a build with a server for each.
// fpmatrix-compile COMPILER ARGUMENT...                        runs a compiler within that build.
// See compiler_server.hpp. Only the C library is used, because it starts for every compilation.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "compiler_server.hpp"

namespace fpmatrix::compiler_server {
namespace {

[[noreturn]] void become(char** command) {
  execvp(command[0], command);
  std::fprintf(stderr, "cannot run %s: %m\n", command[0]);
  _exit(127);
}

void add_to_variable(const char* name, const char* text, const char* separator) {
  const char* before = std::getenv(name);
  char* joined = nullptr;
  if (asprintf(&joined, "%s%s%s", before != nullptr ? before : "", text, separator) >= 0)
    setenv(name, joined, 1);
}

/// Returns our end of the socket.
int start_server(const char* library, char* compiler) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return -1;
  if (fork() == 0) {
    std::array<char, 16> number{};
    std::snprintf(number.data(), number.size(), "%d", dup(ends[1]));
    setenv(socket_variable, number.data(), 1);
    add_to_variable("LD_PRELOAD", ":", library);
    // A statically linked compiler preloads nothing. It then prints its version, unseen, and ends.
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
      dup2(open("/dev/null", O_WRONLY), stream);
    execl(compiler, compiler, "--version", nullptr);
    _exit(127);
  }
  close(ends[1]);
  return ends[0];
}

int build_with_servers(const char* library, char** compilers) {
  std::array<int, 64> sockets{};
  std::size_t count = 0;
  char** command = compilers;
  for (; std::strcmp(*command, "--") != 0; ++command) {
    if (count < sockets.size()) sockets[count++] = start_server(library, *command);
  }
  const pid_t build = fork();
  if (build == 0) {
    for (std::size_t k = 0; k < count; ++k) {
      if (char ready = 0; recv(sockets[k], &ready, 1, 0) != 1) continue;
      char* line = nullptr;
      if (asprintf(&line, "%d %s", dup(sockets[k]), compilers[k]) >= 0)
        add_to_variable(servers_variable, line, "\n");
    }
    become(command + 1);
  }
  // The build needs time to end its own commands, and the caller kills it once this process is
  // gone.
  std::signal(SIGTERM, SIG_IGN);
  int status = 0;
  if (waitpid(build, &status, 0) < 0) return 126;
  for (std::size_t k = 0; k < count; ++k) shutdown(sockets[k], SHUT_RDWR);
  // Waiting for the servers also counts their processor time as ours.
  while (wait(nullptr) > 0) continue;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/// Returns the socket of the compiler's server, or -1 if it has none.
int server_of(std::string_view compiler) {
  for (const char* line = std::getenv(servers_variable); line != nullptr && *line != 0;) {
    const char* path = std::strchr(line, ' ') + 1;
    const char* end = std::strchr(path, '\n');
    if (std::string_view(path, end - path) == compiler) return std::atoi(line);
    line = end + 1;
  }
  return -1;
}

/// Returns false if the words do not fit.
bool add_words(char** words, Request& request, std::size_t& used, int& count) {
  for (; words[count] != nullptr; ++count) {
    const std::size_t bytes = std::strlen(words[count]) + 1;
    if (used + bytes > request.words.size()) return false;
    std::memcpy(request.words.data() + used, words[count], bytes);
    used += bytes;
  }
  return true;
}

int compile(char** command) {
  static Request request;
  std::size_t used = 0;
  std::array<int, 2> ends{};
  if (!add_words(command, request, used, request.arguments) ||
      !add_words(environ, request, used, request.variables) ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    become(command);
  Message message(request, offsetof(Request, words) + used);
  message.attach({STDOUT_FILENO, STDERR_FILENO, open(".", O_PATH | O_CLOEXEC), ends[1]});
  if (sendmsg(server_of(command[0]), &message.header, MSG_NOSIGNAL) < 0) become(command);
  close(ends[1]);
  unsigned char status = 0;
  return read(ends[0], &status, 1) == 1 ? status : 128 + SIGKILL;
}

}  // namespace
}  // namespace fpmatrix::compiler_server

int main(int count, char** words) {
  using namespace fpmatrix::compiler_server;
  if (count < 2) return 2;
  if (std::strcmp(words[1], "--serve") != 0) return compile(words + 1);
  setenv(client_variable, words[0], 1);
  unsetenv(servers_variable);
  return build_with_servers(words[2], words + 3);
}
