#pragma once

#include <string_view>

#include "support/files.hpp"

// A command that fails for want of room says nothing about what it was given.
namespace fpmatrix {

/// What tools print then, as an extended regular expression.
inline constexpr const char* no_room_messages =
    "No space left on device|Disk quota exceeded|File too large|File size limit exceeded";

/// Throws Error if `messages`, which a command printed, say that a disk is full, or if `folder`
/// has no room left.
void require_room(const fs::path& folder, std::string_view messages);

}  // namespace fpmatrix
