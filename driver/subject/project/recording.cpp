#include <set>

#include "driver/subject/project/folder_copy.hpp"
#include "driver/subject/project/graph.hpp"
#include "driver/subject/project/readers.hpp"
#include "support/error.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::project {
namespace {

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
  for (const std::string_view folder : split(std::getenv("PATH"), ':')) {
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
      const std::string name = entry.path().filename();
      if (toolchain::is_plain_compiler_name(name) && !fs::exists(tools / name)) {
        write_stand_in(tools / name, {fs::absolute(entry.path())}, log);
      }
    }
  }
  // ccache would answer without calling the compiler.
  std::map<std::string, std::string> environment{
      {"PATH", fmt::format("{}:{}", tools.string(), std::getenv("PATH"))}, {"CCACHE_DISABLE", "1"}};
  for (const auto& [variable, usual] :
       {std::pair{"CC", "cc"},
        {"CXX", "c++"},
        {"FC", toolchain::default_program(program::Language::fortran).c_str()}}) {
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

void record_build(const ProjectRequest& request, const fs::path& scratch,
                  program::Program& program) {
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
