#include "driver/subject/project/graph.hpp"
#include "driver/subject/project/readers.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

namespace fpmatrix::project {
namespace {

std::vector<Invocation> entries_of(const fs::path& file, const fs::path& folder) {
  const Json database = read_json(file);
  if (!database.is_array() || database.empty()) {
    throw Error("{}: not a compile_commands.json: it is no list of commands", file.string());
  }
  std::vector<Invocation> all;
  for (const Json& entry : database) {
    try {
      const fs::path where = (folder / entry.at("directory").get<std::string>()).lexically_normal();
      if (!fs::is_directory(where)) {
        throw Error("{}: its folder {} is not here; write the file again on this machine",
                    file.string(), where.string());
      }
      append(all, entry.contains("arguments") ? std::vector<Invocation>{{where, entry["arguments"]}}
                                              : invocations_of(entry.at("command"), where));
    } catch (const Json::exception&) {
      throw Error("{}: an entry needs a `directory`, and a `command` or `arguments`: {:.200}",
                  file.string(), dump_json(entry));
    }
  }
  return all;
}

/// Returns the compiler that links the most runtime libraries by default.
std::string fullest_linker(const std::vector<Invocation>& entries) {
  std::string tool;
  for (const Invocation& entry : entries) {
    const auto action = read_action(entry);
    if (!action || action->kind != Action::Kind::compile) continue;
    if (tool.empty() ||
        toolchain::language_of_program(action->tool) > toolchain::language_of_program(tool))
      tool = action->tool;
  }
  return tool;
}

void require_inputs(const program::Program& program, const fs::path& folder) {
  for (const program::Source& source : program.sources) {
    if (fs::exists(source.path())) continue;
    throw Error("{}: no such file; if it is generated, build the project once",
                source.path().string());
  }
  for (const program::Link& link : program.links) {
    for (const std::string& word : link.texts()) {
      if (!word.starts_with('/') || !program::is_link_input(word) || fs::exists(word)) continue;
      throw Error(
          "{} is not there, and no command makes it: build the project once, or give its command "
          "in an earlier --link. Paths in --link start from {}",
          word, folder.string());
    }
  }
}

}  // namespace

void read_database(const ProjectRequest& request, const fs::path& file, program::Program& program) {
  const fs::path folder = fs::canonical(fs::absolute(file).parent_path());
  std::vector<Invocation> commands = entries_of(file, folder);
  const std::vector<fs::path> objects = Graph(commands).objects();
  if (objects.empty()) throw Error("{}: no entry compiles with gcc, clang or nvcc", file.string());
  std::vector<Invocation> links;
  for (const std::string& line : request.link_commands) append(links, invocations_of(line, folder));
  if (links.empty()) links.push_back({folder, {fullest_linker(commands)}});

  // If the last link names no object, it gets all of them.
  Strings& last = links.back().words;
  if (std::none_of(last.begin(), last.end(),
                   [](auto& word) { return word.ends_with(".o") || word.starts_with('@'); })) {
    last.insert(last.begin() + 1, objects.begin(), objects.end());
  }
  const std::vector<fs::path> executables = Graph({links.back()}).executables();
  if (executables.empty()) {
    throw Error(
        "the last --link must be a compiler's command that links an executable, as "
        "'g++ main.o -lm' is, not '{}'",
        request.link_commands.back());
  }
  append(commands, links);
  Graph(commands).describe(executables.front(), program);
  require_inputs(program, folder);
}

}  // namespace fpmatrix::project
