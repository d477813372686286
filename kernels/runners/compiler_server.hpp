// clang spends half of a small compilation on loading its libraries. A server is a compiler that
// has loaded them, and that forks for each command. fpmatrix-compile starts servers and sends
// commands.
#pragma once

#include <sys/socket.h>

#include <array>
#include <cstring>

namespace fpmatrix::compiler_server {

/// The path of fpmatrix-compile. It is set for a build that has servers.
constexpr const char* client_variable = "FPMATRIX_COMPILE";
/// A line for each server, with the number of its socket, a space and the compiler's path.
constexpr const char* servers_variable = "FPMATRIX_SERVERS";
/// In a server, the number of its socket. The server sends one byte there when it is ready.
constexpr const char* socket_variable = "FPMATRIX_SERVER_SOCKET";

/// The open files that come with a command. The server writes the exit status to `reply`, as a
/// byte.
enum File { output, errors, folder, reply, file_count };
using Files = std::array<int, file_count>;

/// A command as it is sent. A longer one is run without the server.
struct Request {
  int arguments;
  int variables;
  std::array<char, 1 << 17> words;  ///< The arguments and then the variables, each ended by a zero.
};

/// The header with which sendmsg and recvmsg pass a request and its files.
class Message {
 public:
  Message(Request& request, std::size_t bytes) : data_{&request, bytes} {
    header.msg_iov = &data_;
    header.msg_iovlen = 1;
    header.msg_control = control_.data();
    header.msg_controllen = control_.size();
  }

  void attach(const Files& files) {
    cmsghdr* part = CMSG_FIRSTHDR(&header);
    part->cmsg_level = SOL_SOCKET;
    part->cmsg_type = SCM_RIGHTS;
    part->cmsg_len = CMSG_LEN(sizeof files);
    std::memcpy(CMSG_DATA(part), files.data(), sizeof files);
  }

  Files files() {
    Files files{};
    std::memcpy(files.data(), CMSG_DATA(CMSG_FIRSTHDR(&header)), sizeof files);
    return files;
  }

  msghdr header{};

 private:
  iovec data_;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(Files))> control_{};
};

}  // namespace fpmatrix::compiler_server
