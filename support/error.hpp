#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace fpmatrix {

/// An error that the user can act on. The command prints it and exits with status 2.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

/// Returns what to tell the user of any exception, in place of a library's own words.
std::string message_of(const std::exception& error);

/// Is thrown to stop a command after Ctrl-C, or a search at its deadline. It does not derive from
/// std::exception, so that no handler records it as a failure.
struct Interrupted {};

}  // namespace fpmatrix
