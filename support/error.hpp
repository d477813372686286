#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace fpmatrix {

/// Trouble that the user can act on. The command prints it and exits with 2.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

/// Unwinds the command after Ctrl-C, or a search at its deadline. It is no std::exception, so that
/// nothing records it as a fault.
struct Interrupted {};

}  // namespace fpmatrix
