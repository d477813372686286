#include <fstream>
#include <regex>
#include <set>

#include "driver/project/graph.hpp"
#include "driver/project/readers.hpp"
#include "support/error.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::project {
namespace {

constexpr std::size_t most_entries = 200'000;
constexpr std::uintmax_t most_bytes = std::uintmax_t{4} << 30;

bool is_build_product(const fs::path& file) {
  std::string start(4, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == "\177ELF" || start == "!<ar" || start == "!<th" || file.extension() == ".o";
}

std::vector<fs::path> entries_to_copy(const fs::path& folder, const std::vector<fs::path>& but) {
  std::vector<fs::path> entries;
  std::uintmax_t bytes = 0;
  for (fs::recursive_directory_iterator entry(folder,
                                              fs::directory_options::skip_permission_denied);
       entry != fs::end(entry); ++entry) {
    std::error_code unreadable;
    const bool is_a_study = fs::exists(entry->path() / ".fpmatrix", unreadable);
    if (entry->path().filename() == ".git" || is_a_study || contains(but, entry->path())) {
      entry.disable_recursion_pending();
      continue;
    }
    entries.push_back(entry->path());
    if (!entry->is_symlink() && entry->is_regular_file()) bytes += entry->file_size();
    if (entries.size() > most_entries || bytes > most_bytes) {
      throw Error("--build works in a copy of {}, which is past the limit of {} files or {} GiB",
                  folder.string(), most_entries, most_bytes >> 30);
    }
  }
  return entries;
}

/// Earlier objects and executables are dated long ago, so that the build makes them again.
void copy_folder(const fs::path& folder, const std::vector<fs::path>& but, const fs::path& copy) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(24 * 365 * 30);
  const std::vector<fs::path> entries = entries_to_copy(folder, but);
  fs::create_directories(copy);
  for (const fs::path& entry : entries) {
    const fs::path target = copy / entry.lexically_relative(folder);
    if (fs::is_symlink(entry)) {
      const fs::path aim = fs::weakly_canonical(entry.parent_path() / fs::read_symlink(entry));
      const fs::path within = aim.lexically_relative(folder);
      fs::create_symlink(*within.begin() == ".." ? aim : copy / within, target);
    } else if (fs::is_directory(entry)) {
      fs::create_directory(target);
    } else if (fs::is_regular_file(entry)) {
      fs::copy_file(entry, target);
      fs::last_write_time(target, is_build_product(entry) ? long_ago : fs::last_write_time(entry));
    }
  }
}

/// A stand-in notes its folder and words, with those of any response file, and then becomes the
/// tool.
void write_stand_in(const fs::path& file, const Strings& tool, const fs::path& log) {
  write_file(file,
             fmt::format(R"(#!/bin/sh
{{
  printf '%s\0' "$PWD" {0}
  for word; do
    case $word in @*) xargs printf '%s\0' <"${{word#@}}" ;; *) printf '%s\0' "$word" ;; esac
  done
}} >{1}/"$(date +%s%N)-$$"
PATH={2} exec {0} "$@"
)",
                         shell_join(tool), shell_join({log}), shell_join({std::getenv("PATH")})));
  fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add);
}

/// Returns the environment in which a build meets the stand-ins, by variable or by name.
std::map<std::string, std::string> write_stand_ins(const fs::path& tools, const fs::path& log) {
  fs::create_directories(log);
  static const std::regex compiler(
      R"((cc|c\+\+|gcc|g\+\+|clang(\+\+)?|gfortran|f95|nvcc)(-[0-9]+)?)");
  for (const std::string_view folder : split(std::getenv("PATH"), ':')) {
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
      const std::string name = entry.path().filename();
      if (std::regex_match(name, compiler) && !fs::exists(tools / name)) {
        write_stand_in(tools / name, {fs::absolute(entry.path())}, log);
      }
    }
  }
  // ccache would answer without calling the compiler.
  std::map<std::string, std::string> environment{
      {"PATH", fmt::format("{}:{}", tools.string(), std::getenv("PATH"))}, {"CCACHE_DISABLE", "1"}};
  for (const auto& [variable, usual] :
       {std::pair{"CC", "cc"}, {"CXX", "c++"}, {"FC", "gfortran"}}) {
    const char* chosen = std::getenv(variable);
    const Strings words = shell_split(chosen != nullptr ? chosen : "");
    environment[variable] = words.empty() ? usual : fmt::format("fpmatrix-{}", usual);
    if (!words.empty()) write_stand_in(tools / environment[variable], words, log);
  }
  return environment;
}

std::vector<Invocation> read_log(const fs::path& log) {
  std::vector<Invocation> commands;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(log), {})) {
    const std::string text = read_file(file);
    const auto words = split(text, '\0');
    if (words.size() > 2) commands.push_back({words[0], {words.begin() + 1, words.end() - 1}});
  }
  return commands;
}

fs::path executable_of(const Request& request, const Graph& graph, const fs::path& copy) {
  std::vector<fs::path> executables = graph.executables();
  // A configure script links programs of its own, and removes them.
  std::erase_if(executables, [](const fs::path& file) {
    return !fs::exists(file) || has_text(file.string(), "/CMakeFiles/") ||
           has_text(file.string(), "/meson-private/");
  });
  if (executables.empty()) {
    throw Error(
        "'{}' linked no executable. It must build from the sources, and call its compilers as $CC, "
        "$CXX and $FC or by bare names such as gcc; a build folder that is already configured "
        "does neither",
        request.build_command);
  }
  std::vector<fs::path> named = executables;
  const Strings words = shell_split(request.run_command);
  std::erase_if(named, [&](const fs::path& file) {
    return std::none_of(words.begin(), words.end(),
                        [&](const fs::path& word) { return word.filename() == file.filename(); });
  });
  return choose_executable(request.target.empty() && !named.empty() ? named : executables,
                           request.target, copy);
}

/// Relative paths that lead out of the folder would lead nowhere from its copy.
void move_into(const fs::path& copy, program::Program& program) {
  const auto anchor = [&](std::string& path) {
    if (path.starts_with("../") && fs::exists(program.folder / path)) {
      path = fs::weakly_canonical(program.folder / path);
    }
  };
  std::for_each(program.arguments.begin(), program.arguments.end(), anchor);
  if (!program.standard_input.empty())
    program.standard_input = program.folder / program.standard_input;
  program.folder = copy;
}

}  // namespace

void record_build(const Request& request, const fs::path& scratch, program::Program& program) {
  const fs::path room = scratch / "recorded";
  const fs::path copy = room / "copy" / program.folder.filename();
  fs::remove_all(room);
  Progress progress("reading the project");
  progress.set(0, 1, request.build_command);
  copy_folder(program.folder, {program.not_data, scratch}, copy);
  auto environment = write_stand_ins(room / "tools", room / "log");
  environment["PWD"] = copy;
  run_build_step({copy, {"sh", "-c", request.build_command}}, request.build_command, environment);

  const Graph graph(read_log(room / "log"));
  program.run_as = executable_of(request, graph, copy);
  program.run_command = request.run_command;
  graph.describe(program.run_as, program);
  move_into(copy, program);
  // Each experiment makes these anew. A precompiled header would hold the project's flags.
  for (const fs::path& file : graph.outputs()) {
    const bool taken_as_is = std::any_of(program.links.begin(), program.links.end(),
                                         [&](auto& link) { return contains(link.texts(), file); });
    const bool stale =
        file == program.run_as || contains(Strings{".o", ".gch", ".pch"}, file.extension());
    if (stale && !taken_as_is && lies_in(file, copy)) fs::remove(file);
  }
}

}  // namespace fpmatrix::project
