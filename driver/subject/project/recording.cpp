#include <set>

#include "driver/subject/program/fortran.hpp"
#include "driver/subject/project/folder_copy.hpp"
#include "driver/subject/project/graph.hpp"
#include "driver/subject/project/products.hpp"
#include "driver/subject/project/readers.hpp"
#include "support/error.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::project {
namespace {

fs::path linked_in(const fs::path& log) {
  return log.parent_path() / "linked-in";
}

/// Writes a wrapper script for a tool. The script logs its folder and arguments, with response
/// files expanded, and then runs the tool. Python's build tools remove the folder in which they
/// linked a module, so the script also keeps hard links to that folder's files.
void write_wrapper(const fs::path& file, const Strings& tool, const fs::path& log) {
  write_file(file, fmt::format(R"(#!/bin/sh
{{
  printf '%s\0' "$PWD" {0}
  for word; do
    case $word in @*) xargs printf '%s\0' <"${{word#@}}" ;; *) printf '%s\0' "$word" ;; esac
  done
}} >{1}/"$(date +%s%N)-$$"
case " $* " in *" -shared "*) cp -aln --parents "$PWD" {3} 2>/dev/null ;; esac
PATH={2} exec {0} "$@"
)",
                               shell_join(tool), shell_join({log}),
                               shell_join({std::getenv("PATH")}), shell_join({linked_in(log)})));
  fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add);
}

/// Writes a wrapper for each compiler. Returns the environment in which a build finds them, through
/// $CC, $CXX and $FC or through PATH.
std::map<std::string, std::string> write_wrappers(const fs::path& tools, const fs::path& log) {
  if (std::getenv("PATH") == nullptr) throw Error("--build needs PATH to be set");
  fs::create_directories(log);
  fs::create_directories(linked_in(log));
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

/// Brings back the folders in which the build linked a library, and which it then removed.
void restore_removed_folders(const std::vector<Invocation>& commands, const fs::path& log) {
  for (const Invocation& command : commands) {
    const fs::path kept = linked_in(log) / command.folder.relative_path();
    if (!contains(command.words, "-shared") || fs::exists(command.folder) || !fs::exists(kept))
      continue;
    fs::create_directories(command.folder.parent_path());
    fs::rename(kept, command.folder);
  }
}

/// Returns an empty path if the command to run names no executable, and may open the `libraries`.
fs::path executable_of(const ProjectRequest& request, const Graph& graph, const Plugins& libraries,
                       const fs::path& copy) {
  std::vector<fs::path> executables = graph.executables();
  // A configure script links programs of its own, and removes them.
  std::erase_if(executables, [](const fs::path& file) {
    return !fs::exists(file) || has_text(file.string(), "/CMakeFiles/") ||
           has_text(file.string(), "/meson-private/");
  });
  std::vector<fs::path> named = executables;
  const Strings words = shell_split(request.run_command);
  std::erase_if(named, [&](const fs::path& file) {
    return std::none_of(words.begin(), words.end(),
                        [&](const fs::path& word) { return word.filename() == file.filename(); });
  });
  if (named.empty() && !libraries.empty() && !words.empty() && request.target.empty() &&
      executables.size() != 1)
    return {};
  if (executables.empty() && !graph.shared_libraries().empty()) {
    throw Error("'{}' {}", request.build_command,
                libraries.empty()
                    ? "left its libraries outside this folder; install them in it, as 'pip install "
                      "--target site .' does"
                    : "linked only libraries; give --run the command that loads them");
  }
  if (executables.empty()) {
    throw Error(
        "'{}' linked no executable. It must build from the sources, and call its compilers as $CC, "
        "$CXX and $FC or by bare names such as gcc; a build folder that is already configured "
        "does neither",
        request.build_command);
  }
  return choose_executable(request.target.empty() && !named.empty() ? named : executables,
                           request.target, copy);
}

/// Returns whether something other than the executable's own link may load the libraries.
bool may_open(const Plugins& libraries, const ProjectRequest& request, const fs::path& executable) {
  const auto calls_dlopen = [](const fs::path& file) {
    return has_text(read_file(file), "dlopen");
  };
  const std::string& command = request.run_command;
  return executable.empty() || calls_dlopen(executable) ||
         (!command.empty() && !has_text(command, executable.filename().native())) ||
         std::any_of(libraries.begin(), libraries.end(),
                     [&](auto& library) { return calls_dlopen(library.second.front()); });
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

/// Removes the files of the program's own Fortran modules from the copy. A compiler would read them
/// before those of its own build, and cannot read another compiler's.
void remove_module_files(const program::Program& program, const fs::path& copy) {
  Strings modules;
  for (const program::Source& source : program.sources) {
    if (source.language == program::Language::fortran)
      append(modules, program::modules_defined_in(read_file(source.path())));
  }
  if (modules.empty()) return;
  for (const fs::path& file : std::set<fs::path>(fs::recursive_directory_iterator(copy), {})) {
    if (contains(Strings{".mod", ".smod"}, file.extension()) && contains(modules, file.stem()))
      fs::remove(file);
  }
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
  // pip's temporary folders hold headers that later compilations need.
  environment["PIP_NO_CLEAN"] = "1";
  fs::create_directories(environment["TMPDIR"] = recording_folder / "temporary");
  build::WriteGuard guard{{program.folder}, {scratch}, recording_folder / "writes"};
  // An installation would replace a package in the user's Python environment.
  for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (const char* folder = std::getenv(name)) guard.kept.emplace_back(folder);
  }
  environment["PYTHONDONTWRITEBYTECODE"] = "1";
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
        "was changed. Make the path relative, configure the build within the command, or give pip "
        "a --target",
        request.build_command, writes.front());
  }
  if (failure) std::rethrow_exception(failure);

  const std::vector<Invocation> commands = read_log(recording_folder / "log");
  const Graph graph(commands);
  const Products products(graph, copy);
  Plugins plugins = products.libraries();
  program.run_as = executable_of(request, graph, plugins, copy);
  program.run_command = request.run_command;
  if (!may_open(plugins, request, program.run_as)) plugins.clear();
  restore_removed_folders(commands, recording_folder / "log");
  graph.describe(program.run_as, program, plugins);
  if (!program.run_as.empty() && !program.run_command.empty())
    program.links.back().opened_at = products.copies_of(program.run_as);
  if (!plugins.empty() || !program.run_command.empty()) {
    program.product_names = products.names_of_unknown_libraries();
    for (const program::Link& link : program.links) {
      for (const fs::path& place : link.opened_at)
        program.product_names.push_back(place.filename());
    }
    if (!program.run_as.empty()) program.product_names.push_back(program.run_as.filename());
  }
  move_into(copy, program);
  remove_module_files(program, copy);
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
