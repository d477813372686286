#include "driver/subject/program/run_folder.hpp"

#include <chrono>
#include <deque>
#include <regex>
#include <set>

namespace fpmatrix::program {
namespace {

struct CopyLimit {
  std::size_t entries;
  std::uintmax_t bytes;
};
constexpr CopyLimit for_unnamed_files{500, 32 << 20};
constexpr CopyLimit for_mentioned_files{5000, 1 << 30};
constexpr CopyLimit unlimited{SIZE_MAX, UINTMAX_MAX};

/// Every copy gets this modification time, so that any write to it can be detected.
const fs::file_time_type copied_at = std::chrono::time_point_cast<std::chrono::seconds>(
    fs::file_time_type::clock::now() - std::chrono::hours(24));

bool is_system_path(const fs::path& path) {
  return contains(Strings{"dev", "proc", "sys"}, *path.relative_path().begin());
}

/// Adds a file, or a folder's contents breadth first, to `found`. Returns false if the limit left
/// something out.
bool gather(const fs::path& start, const fs::path& but, CopyLimit limit,
            std::set<fs::path>& found) {
  bool complete = true;
  std::error_code unreadable;
  for (std::deque<fs::path> queue{start}; !queue.empty(); queue.pop_front()) {
    const fs::path path = queue.front();
    // The output folders of other studies, such as other shards, are not data either.
    if (path == but || (path != start && fs::exists(path / ".fpmatrix", unreadable))) continue;
    if (limit.entries-- == 0) return false;
    if (fs::is_regular_file(path, unreadable)) {
      const std::uintmax_t size = fs::file_size(path, unreadable);
      if (size <= limit.bytes) limit.bytes -= size, found.insert(path);
      complete = complete && found.contains(path);
    } else if (fs::is_directory(path, unreadable)) {
      found.insert(path);
      std::set<fs::path> entries;
      for (const auto& entry : fs::directory_iterator(path, unreadable)) {
        const bool hidden = entry.path().filename().string().starts_with('.');
        const bool circles = entry.is_symlink(unreadable) && entry.is_directory(unreadable) &&
                             lies_in(fs::canonical(path), fs::canonical(entry.path()));
        if (!circles && !(hidden && entry.is_directory(unreadable))) entries.insert(entry.path());
      }
      queue.insert(queue.end(), entries.begin(), entries.end());
    }
  }
  return complete;
}

/// Returns the string literals in a source that could be relative paths.
Strings quoted_paths(const std::string& source) {
  Strings paths;
  for (const std::string_view line : split_lines(source)) {
    if (trim(line).starts_with('#') && has_text(line, "include")) continue;
    for (const char quote : {'"', '\''}) {
      const auto parts = split(line, quote);
      for (std::size_t i = 1; i + 1 < parts.size(); i += 2) {
        // For a format such as "data/step%d.bin", take the folder.
        std::string_view path = parts[i];
        if (has_text(path, "%")) path = path.substr(0, path.rfind('/', path.find('%')) + 1);
        const bool names_something = path.find_first_not_of("./ ") != std::string_view::npos;
        if (names_something && !path.starts_with('/')) paths.emplace_back(path);
      }
    }
  }
  return paths;
}

}  // namespace

Strings names_in_arguments(const Program& program) {
  // A shell command names its files between blanks and operators.
  Strings arguments =
      shell_split(std::regex_replace(program.run_command, std::regex("[<>|;&()]"), " "));
  append(arguments, program.arguments);
  Strings names;
  for (const std::string& argument : arguments) {
    append(names, {argument, argument.substr(argument.find('=') + 1)});
  }
  return names;
}

Strings names_in_sources(const Program& program) {
  Strings names;
  for (const Source& source : program.sources)
    append(names, quoted_paths(read_file(source.path())));
  return names;
}

DataFiles find_data_files(const Program& program) {
  if (!program.packed_data.empty()) return {program.packed_data};
  std::set<fs::path> found;
  const auto add = [&](const std::string& name, CopyLimit limit) {
    const fs::path path = (program.folder / name).lexically_normal();
    if (name.empty() || !path.has_relative_path() || is_system_path(path)) return;
    gather(path.has_filename() ? path : path.parent_path(), program.not_data, limit, found);
  };
  for (const std::string& name : program.data) add(name, unlimited);
  for (const std::string& name : names_in_arguments(program)) {
    // An absolute path outside the user's folder is read in place, and not copied.
    if (name.starts_with('/') && !lies_in(name, program.folder)) continue;
    std::error_code no_path;
    add(name, fs::is_directory(program.folder / name, no_path) ? for_mentioned_files : unlimited);
  }
  for (const std::string& name : names_in_sources(program)) add(name, for_mentioned_files);
  DataFiles data{.named = found};
  data.complete = gather(program.folder, program.not_data, for_unnamed_files, found);
  for (const fs::path& path : found) data.paths[path] = fs::is_directory(path) ? fs::path() : path;
  return data;
}

RunFolder::RunFolder(fs::path root, const DataFiles& data) : root_(std::move(root)) {
  fs::remove_all(root_);  // An earlier study's copies may be of other data.
  for (const auto& [path, original] : data.paths) {
    originals_[copy_of(path)] = original;
    for (fs::path above = path; above.has_relative_path();) {
      above = above.parent_path();
      originals_.try_emplace(copy_of(above));
    }
  }
}

fs::path RunFolder::copy_of(const fs::path& original) const {
  const fs::path below = original.lexically_normal().relative_path();
  return below.empty() ? root_ : root_ / below;
}

bool RunFolder::was_written(const fs::path& copy) const {
  return fs::is_regular_file(copy) && fs::last_write_time(copy) != copied_at;
}

void RunFolder::reset() {
  fs::create_directories(root_);
  std::vector<fs::path> stale;
  for (fs::recursive_directory_iterator entry(root_); entry != fs::end(entry); ++entry) {
    if (!originals_.contains(entry->path()) || entry->is_symlink() || was_written(entry->path())) {
      stale.push_back(entry->path());
      entry.disable_recursion_pending();
    }
  }
  for (const fs::path& path : stale) fs::remove_all(path);
  for (const auto& [copy, original] : originals_) {
    // An unreadable file is skipped, because the program could not have read it either.
    std::error_code unreadable;
    if (fs::exists(copy)) continue;
    if (original.empty()) {
      fs::create_directories(copy);
    } else if (fs::copy_file(original, copy, unreadable)) {
      fs::last_write_time(copy, copied_at);
    } else if (unreadable == std::errc::no_space_on_device || unreadable.value() == EDQUOT) {
      throw fs::filesystem_error("cannot copy", original, copy, unreadable);
    }
  }
}

}  // namespace fpmatrix::program
