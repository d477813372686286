#include "driver/subject/project/archive.hpp"

#include "support/process.hpp"

namespace fpmatrix::project {

// This parses the archive itself, because ar prints only the first of two members with the same
// name, and projects often have such members.
Strings archive_members(const fs::path& archive) {
  constexpr std::size_t magic_size = 8;
  constexpr std::size_t header_size = 60;
  constexpr std::size_t size_field = 48;
  const std::string bytes = read_file(archive);
  Strings members;
  if (bytes.starts_with("!<thin>\n")) {
    const Finished listed = run_process({.words = {"ar", "t", archive}});
    for (const std::string_view file : split_lines(listed.out)) members.push_back(read_file(file));
  }
  if (!bytes.starts_with("!<arch>\n")) return members;
  for (std::size_t at = magic_size; at + header_size <= bytes.size();) {
    const std::size_t size = std::strtoull(&bytes[at + size_field], nullptr, 10);
    const bool is_index =
        bytes[at] == '/' && std::isdigit(static_cast<unsigned char>(bytes[at + 1])) == 0;
    if (!is_index) members.push_back(bytes.substr(at + header_size, size));
    at += header_size + size + size % 2;
  }
  return members;
}

}  // namespace fpmatrix::project
