#include "support/disk.hpp"

#include <unistd.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace fpmatrix {

void require_room(const fs::path& folder, std::string_view messages) {
  const auto full = [&](std::string_view cause) {
    return Error("a disk is full: {}\nMake room for {} and for temporary files, and run again.",
                 cause, folder.string());
  };
  for (const std::string_view line : split_lines(messages)) {
    for (const std::string_view message : split(no_room_messages, '|')) {
      if (has_text(line, message)) throw full(trim(line));
    }
  }
  // A full disk may have lost the message too, so try a write. Unlike a check of the free space, a
  // write also detects a quota.
  const fs::path trial = folder / fmt::format("room.{}.partial", gettid());
  try {
    write_file(trial, std::string(1 << 16, '-'));
  } catch (const Error& error) {
    throw full(error.what());
  }
  fs::remove(trial);
}

}  // namespace fpmatrix
