#include "driver/intervene/source/pin/libclang_search.hpp"

#include <algorithm>
#include <cstdlib>
#include <regex>

#include "support/installation.hpp"
#include "support/parallel.hpp"
#include "support/resources.hpp"

namespace fpmatrix::pin {
namespace {

constexpr int oldest_libclang = 14;
constexpr double load_seconds = 60;

std::vector<fs::path> folders_in_variable(const char* name) {
  std::vector<fs::path> folders;
  const char* value = std::getenv(name);
  for (const std::string_view folder : split(value != nullptr ? value : "", ':')) {
    // A relative entry would load a library from among the files that are being studied.
    if (folder.starts_with('/')) folders.emplace_back(folder);
  }
  return folders;
}

std::vector<fs::path> libclang_folders() {
  std::vector<fs::path> prefixes;
  for (const fs::path& folder : folders_in_variable("PATH")) {
    std::error_code absent;
    const fs::path clang = fs::canonical(folder / "clang", absent);
    if (!absent) prefixes.push_back(clang.parent_path().parent_path());
  }
  append(prefixes, folders_in_variable("CONDA_PREFIX"));
  append(prefixes, entries_starting("/usr/lib", "llvm"));
  append(prefixes, entries_starting("/usr/lib64", "llvm"));
  append(prefixes, {"/usr/local", "/usr"});
  append(prefixes, own_prefixes());

  std::vector<fs::path> folders = folders_in_variable("LD_LIBRARY_PATH");
  for (const fs::path& prefix : prefixes) append(folders, {prefix / "lib", prefix / "lib64"});
  // PyPI's comes last, so that it loses to one of the same version that has clang's own headers.
  for (const fs::path& packages : own_python_packages())
    folders.push_back(packages / "clang/native");
  return folders;
}

Libclang try_to_load(const fs::path& file) {
  Libclang library{.file = file};
  library.helper = {.words = {helper_folder() / "fpmatrix-sites", file},
                    .timeout_seconds = load_seconds};
  Finished loaded = run_process(library.helper);
  std::error_code unreadable;
  if (!loaded.ok() && fs::exists(file.parent_path() / "libstdc++.so.6", unreadable)) {
    // It may need the C++ library beside it, which is newer than the one that the helper has.
    std::string& path = library.helper.environment["LD_LIBRARY_PATH"] = file.parent_path();
    for (const fs::path& folder : folders_in_variable("LD_LIBRARY_PATH"))
      path += ":" + folder.string();
    loaded = run_process(library.helper);
  }
  static const std::regex numbers(R"(version (\d{1,4})\.(\d{1,4})\.(\d{1,4}))");
  std::smatch match;
  if (!loaded.ok()) {
    library.problem = fmt::format("{} does not load: {}", file.string(),
                                  loaded.err.empty() ? loaded.describe() : trim(loaded.err));
  } else if (!std::regex_search(loaded.out, match, numbers) ||
             std::stoi(match[1]) < oldest_libclang) {
    library.problem = fmt::format("{} is {}", file.string(), trim(loaded.out));
  } else {
    library.version = {std::stoi(match[1]), std::stoi(match[2]), std::stoi(match[3])};
  }
  return library;
}

Libclang newest_libclang() {
  const std::vector<fs::path> files = libclang_files();
  std::vector<Libclang> all(files.size());
  parallel_for(files.size(), available_cores(),
               [&](std::size_t index) { all[index] = try_to_load(files[index]); });
  Libclang newest{.problem = "no libclang was found"};
  if (!all.empty()) newest = *std::ranges::max_element(all, {}, &Libclang::version);
  if (!newest.problem.empty()) {
    newest.problem += fmt::format(
        "; install libclang {} or later (Debian's libclang-dev, or conda-forge's clang and "
        "libclang13), or name its file in FPMATRIX_LIBCLANG",
        oldest_libclang);
  }
  return newest;
}

}  // namespace

std::vector<fs::path> libclang_files() {
  if (const char* named = std::getenv("FPMATRIX_LIBCLANG"); named != nullptr && *named != '\0')
    return {fs::absolute(named)};
  static const std::regex name(R"(libclang(-[0-9.]+)?\.so[0-9.]*)");
  std::vector<fs::path> files;
  std::vector<fs::path> targets;
  for (const fs::path& folder : libclang_folders()) {
    for (const fs::path& file : entries_starting(folder, "libclang")) {
      if (!std::regex_match(file.filename().native(), name)) continue;
      std::error_code broken;
      const fs::path target = fs::canonical(file, broken);
      if (broken || contains(targets, target)) continue;
      targets.push_back(target);
      files.push_back(target);
    }
  }
  return files;
}

const Libclang& chosen_libclang() {
  static const Libclang chosen = newest_libclang();
  return chosen;
}

}  // namespace fpmatrix::pin
