#include "driver/commands/requirements.hpp"

#include "driver/intervene/source/pin/libclang_search.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"

namespace fpmatrix::commands {
namespace {

std::string absence_of(const Tool& tool) {
  return fmt::format("{} was not found, and is needed for {} ({})", tool.name, tool.purpose,
                     tool.remedy);
}

}  // namespace

void require_ninja() {
  if (!find_program(ninja_tool.name)) throw Error("{}", absence_of(ninja_tool));
}

void note_if_missing(const Tool& tool) {
  if (!find_tool(tool.name)) fmt::print(stderr, "fpmatrix: note: {}\n", absence_of(tool));
}

void note_if_no_libclang() {
  // Loading a library takes time, so that waits until it is needed.
  std::error_code unreadable;
  for (const fs::path& file : pin::libclang_files()) {
    if (fs::exists(file, unreadable)) return;
  }
  fmt::print(stderr, "fpmatrix: note: fewer lines of C, C++ and CUDA can be confirmed, as {}\n",
             pin::chosen_libclang().problem);
}

}  // namespace fpmatrix::commands
