#pragma once

#include <string_view>

#include "support/files.hpp"

// Detects a full disk, so that it is not mistaken for a fault in a command's input.
namespace fpmatrix {

/// The messages that tools print when a disk is full, as an extended regular expression.
inline constexpr const char* no_room_messages =
    "No space left on device|Disk quota exceeded|File too large|File size limit exceeded";

/// Throws Error if a command's `messages` say that a disk is full, or if a test write to `folder`
/// fails.
void require_room(const fs::path& folder, std::string_view messages);

}  // namespace fpmatrix
