#include "driver/subject/program/data_files.hpp"

#include <deque>
#include <regex>

#include "support/error.hpp"

namespace fpmatrix::program {
namespace {

struct CopyLimit {
  std::size_t entries;
  std::uintmax_t bytes;
};
constexpr CopyLimit for_unnamed_files{500, 32 << 20};
constexpr CopyLimit for_mentioned_files{5000, 1 << 30};
constexpr CopyLimit for_walked_trees{200'000, UINTMAX_MAX};
constexpr CopyLimit unlimited{SIZE_MAX, UINTMAX_MAX};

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
  append(arguments, program.named_by_sides);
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

std::set<fs::path> files_needed_for(const UsedPaths& used, const Program& program) {
  std::set<fs::path> needed;
  std::error_code unreadable;
  const auto add = [&](const fs::path& path) {
    if (path.has_relative_path() && !is_system_path(path) &&
        (fs::is_regular_file(path, unreadable) || fs::is_directory(path, unreadable))) {
      needed.insert(path);
    }
  };
  // "a/../b" needs a as well as b.
  const auto add_each_step = [&](const fs::path& path) {
    fs::path reached;
    for (const fs::path& step : path) {
      if (step == "..") add(reached);
      if (!step.empty() && step != ".")
        reached = step == ".." ? reached.parent_path() : reached / step;
    }
    add(reached);
    return reached;
  };
  for (const std::string& file : used.files) add_each_step(file);
  for (const std::string& folder : used.folders) {
    for (const auto& entry : fs::directory_iterator(add_each_step(folder), unreadable)) {
      if (entry.path() != program.not_data) add(entry.path());
    }
  }
  for (const std::string& tree : used.trees) {
    if (gather(add_each_step(tree), program.not_data, for_walked_trees, needed)) continue;
    throw Error("runs need a copy of {}, which has over {} files; work in a smaller folder", tree,
                for_walked_trees.entries);
  }
  return needed;
}

void supply(const std::set<fs::path>& missed, DataFiles& data) {
  std::error_code unreadable;
  std::set<fs::path> series;
  const auto add = [&](const fs::path& path) {
    const bool is_folder = fs::is_directory(path, unreadable);
    if (data.paths.try_emplace(path, is_folder ? fs::path() : path).second && !is_folder)
      data.bytes_supplied += fs::file_size(path, unreadable);
  };
  for (const fs::path& path : missed) {
    add(path);
    if (data.bytes_supplied <= most_bytes_supplied) continue;
    throw Error(
        "each run needs a copy of {}, which takes them past the limit of {} GiB; --data copies a "
        "file or folder of any size",
        path.string(), most_bytes_supplied >> 30);
  }
  // The number of neighbours doubles each time, so a long series takes few runs.
  std::size_t room = (std::size_t{1} << std::min<std::size_t>(data.times_supplied++, 20)) - 1;
  const auto without_digits = [](std::string name) {
    std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
    return name;
  };
  for (const fs::path& path : missed) {
    if (room == 0 || !series.insert(without_digits(path)).second) continue;
    for (const auto& entry : fs::directory_iterator(path.parent_path(), unreadable)) {
      if (room == 0 || data.paths.contains(entry.path()) || !entry.is_regular_file(unreadable) ||
          without_digits(entry.path()) != without_digits(path) ||
          data.bytes_supplied + entry.file_size(unreadable) > most_bytes_supplied / 2) {
        continue;
      }
      add(entry.path());
      --room;
    }
  }
}

}  // namespace fpmatrix::program
