#include <set>

#include "driver/subject/project/folder_copy.hpp"
#include "driver/subject/project/graph.hpp"
#include "driver/subject/project/readers.hpp"
#include "support/error.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::project {
namespace {

/// Writes a wrapper script for a tool. The script logs its folder and arguments, with response
/// files expanded, and then runs the tool.
void write_wrapper(const fs::path& file, const Strings& tool, const fs::path& log) {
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

/// Writes a wrapper for each compiler. Returns the environment in which a build finds them, through
/// $CC, $CXX and $FC or through PATH.
std::map<std::string, std::string> write_wrappers(const fs::path& tools, const fs::path& log) {
  if (std::getenv("PATH") == nullptr) throw Error("--build needs PATH to be set");
  fs::create_directories(log);
  for (const std::string_view folder : split(std::getenv("PATH"), ':')) {
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
      const std::string name = entry.path().filename();
      if (toolchain::is_plain_compiler_name(name) && !fs::exists(tools / name)) {
        write_wrapper(tools / name, {fs::absolute(entry.path())}, log);
      }
    }
  }
  // ccache is disabled, because a cache hit would not call the compiler.
  std::map<std::string, std::string> environment{
      {"PATH", fmt::format("{}:{}", tools.string(), std::getenv("PATH"))}, {"CCACHE_DISABLE", "1"}};
  for (const auto& [variable, usual] :
       {std::pair{"CC", "cc"},
        {"CXX", "c++"},
        {"FC", toolchain::default_program(program::Language::fortran).c_str()}}) {
    const char* chosen = std::getenv(variable);
    const Strings words = shell_split(chosen != nullptr ? chosen : "");
    environment[variable] = words.empty() ? usual : fmt::format("fpmatrix-{}", usual);
    if (!words.empty()) write_wrapper(tools / environment[variable], words, log);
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

fs::path executable_of(const ProjectRequest& request, const Graph& graph, const fs::path& copy) {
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

/// Makes `copy` the program's folder. Relative paths that leave the original folder are made
/// absolute, because they would not resolve from the copy.
void move_into(const fs::path& copy, program::Program& program) {
  const auto anchor = [&](std::string& path) {
    if (path.starts_with("../") && fs::exists(program.folder / path)) {
      path = fs::weakly_canonical(program.folder / path);
    }
  };
  std::for_each(program.arguments.begin(), program.arguments.end(), anchor);
  if (!program.standard_input.empty())
    program.standard_input = program.folder / program.standard_input;
  program.original_folder = std::exchange(program.folder, copy);
}

}  // namespace

void record_build(const ProjectRequest& request, const fs::path& scratch,
                  program::Program& program) {
  const fs::path recording_folder = scratch / "recorded";
  const fs::path copy = recording_folder / "copy" / program.folder.filename();
  fs::remove_all(recording_folder);
  Progress progress("reading the project");
  progress.set(0, 1, request.build_command);
  copy_folder(program.folder, {program.not_data, scratch}, copy);
  auto environment = write_wrappers(recording_folder / "tools", recording_folder / "log");
  environment["PWD"] = copy;
  const build::WriteGuard guard{{program.folder}, {scratch}, recording_folder / "writes"};
  std::exception_ptr failure;
  try {
    run_build_step({copy, {"sh", "-c", request.build_command}}, request.build_command, &guard,
                   environment);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  if (const Strings writes = guard.events()[file_guard::discarded]; !writes.empty()) {
    throw Error(
        "'{}' runs in a copy of this folder, but tried to change {} by its absolute path. Nothing "
        "was changed. Make the path relative, or configure the build within the command",
        request.build_command, writes.front());
  }
  if (failure) std::rethrow_exception(failure);

  const Graph graph(read_log(recording_folder / "log"));
  program.run_as = executable_of(request, graph, copy);
  program.run_command = request.run_command;
  graph.describe(program.run_as, program);
  move_into(copy, program);
  // Remove the outputs that each experiment rebuilds, and precompiled headers, which are tied to
  // the project's flags.
  for (const fs::path& file : graph.outputs()) {
    const bool taken_as_is = std::any_of(program.links.begin(), program.links.end(),
                                         [&](auto& link) { return contains(link.texts(), file); });
    const bool stale =
        file == program.run_as || contains(Strings{".o", ".gch", ".pch"}, file.extension());
    if (stale && !taken_as_is && lies_in(file, copy)) fs::remove(file);
  }
}

}  // namespace fpmatrix::project
