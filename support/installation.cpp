#include "support/installation.hpp"

#include <algorithm>
#include <cstdlib>

#include "support/resources.hpp"
#include "support/text.hpp"

namespace fpmatrix {

fs::path install_prefix() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path();
}

fs::path bundle_prefix() {
  return install_prefix() / "lib/fpmatrix";
}

std::vector<fs::path> own_prefixes() {
  // Only a build tree has the last two, as links to what scripts/study has installed.
  return {bundle_prefix(), install_prefix(), resource_path(".venv"), resource_path(".conda")};
}

std::vector<fs::path> entries_starting(const fs::path& folder, std::string_view start) {
  std::vector<fs::path> entries;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    if (entry.path().filename().native().starts_with(start)) entries.push_back(entry.path());
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

std::vector<fs::path> own_python_packages() {
  std::vector<fs::path> folders;
  for (const fs::path& prefix : own_prefixes()) {
    for (const fs::path& python : entries_starting(prefix / "lib", "python3"))
      folders.push_back(python / "site-packages");
  }
  return folders;
}

void add_own_tools_to_path() {
  const Strings tools{"ninja", "cmake", "objdump", "g++", "clang++"};
  for (const fs::path& prefix : own_prefixes()) {
    const fs::path folder = prefix / "bin";
    const auto is_only_here = [&](const std::string& tool) {
      return find_program(folder / tool) && !find_program(tool);
    };
    if (std::none_of(tools.begin(), tools.end(), is_only_here)) continue;
    const char* path = std::getenv("PATH");
    const std::string before = path != nullptr && *path != '\0' ? path + std::string(":") : "";
    setenv("PATH", (before + folder.string()).c_str(), 1);
  }
}

}  // namespace fpmatrix
