#include "driver/build/include_folders.hpp"

#include <cstdlib>

#include "support/digest.hpp"

namespace fpmatrix::build {
namespace {

void list_headers(const fs::path& folder, const std::set<std::string>& names, int depth,
                  std::set<std::string>& headers) {
  static const Strings extensions{".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl", ".tcc"};
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    const fs::path& path = entry.path();
    const bool is_known = names.contains(path.filename());
    if (!is_known && !contains(extensions, path.extension())) continue;
    if (!entry.is_directory(unreadable)) {
      headers.insert(path);
    } else if (depth > 0 && !fs::exists(path / ".fpmatrix", unreadable)) {
      list_headers(path, names, depth - 1, headers);
    }
  }
}

}  // namespace

std::set<fs::path> include_folders(const Strings& command, const fs::path& working_folder) {
  std::set<fs::path> folders;
  for (std::size_t i = 0; i < command.size(); ++i) {
    for (const std::string_view option : {"-I", "-iquote", "-isystem", "-idirafter"}) {
      if (!command[i].starts_with(option)) continue;
      const bool is_apart = command[i] == option && i + 1 < command.size();
      const std::string value = is_apart ? command[i + 1] : command[i].substr(option.size());
      folders.insert(working_folder / value.substr(value.starts_with('=') ? 1 : 0));
    }
  }
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    const char* list = std::getenv(variable);
    if (list == nullptr) continue;
    for (const std::string_view folder : split(list, ':')) folders.insert(working_folder / folder);
  }
  return folders;
}

std::string header_listing(const fs::path& folder, const std::set<std::string>& names) {
  constexpr int deepest_include = 4;
  std::set<std::string> headers;
  list_headers(folder, names, deepest_include, headers);
  std::error_code missing;
  return Digest()
      .add(fs::canonical(folder, missing).string())
      .add(Strings(headers.begin(), headers.end()))
      .hex();
}

}  // namespace fpmatrix::build
