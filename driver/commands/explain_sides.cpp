#include "driver/commands/explain_sides.hpp"

#include "driver/attribute/flags/strict_twin.hpp"
#include "driver/experiment/program/own_flags.hpp"
#include "driver/subject/program/drivers.hpp"
#include "support/error.hpp"

namespace fpmatrix::commands {
namespace {

using program::Recipe;
using program::Variables;

/// Sets variables in this process, and so for the commands that it starts, until it is destroyed.
class ScopedVariables {
 public:
  explicit ScopedVariables(const Variables& variables) {
    for (const auto& [name, value] : variables) {
      const char* before = std::getenv(name.c_str());
      before_[name] = before != nullptr ? std::optional<std::string>(before) : std::nullopt;
      setenv(name.c_str(), value.c_str(), 1);
    }
  }
  ~ScopedVariables() {
    for (const auto& [name, value] : before_)
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  }
  ScopedVariables(const ScopedVariables&) = delete;
  ScopedVariables& operator=(const ScopedVariables&) = delete;

 private:
  std::map<std::string, std::optional<std::string>> before_;
};

/// Parses text such as "OMP_NUM_THREADS=2 gcc -O2". With assignments alone, it names no compiler.
Recipe parse_side(const std::string& text) {
  Strings words = shell_split(text);
  const Variables variables = program::take_assignments(words);
  Recipe side;
  if (!words.empty() || (variables.empty() && !text.empty())) {
    const ScopedVariables for_the_compiler(program::read_by_builds(variables));
    side.build = program::parse_build(variables.empty() ? text : shell_join(words));
  }
  return side.with_variables(variables);
}

bool names_compiler(const Recipe& side) {
  return !side.build.compiler.path.empty();
}

void read_commands(const SideOptions& sides, const ProgramOptions& options, const Strings& inputs,
                   explain::ExplainRequest& request) {
  if (sides.commands[0].empty() || sides.commands[1].empty())
    throw Error("give both --run-a and --run-b");
  const bool builds = !sides.builds[0].empty() || !sides.builds[1].empty() || !inputs.empty() ||
                      options.names_project(inputs) || !options.compile_flags().empty() ||
                      !options.link_flags().empty() || !options.dialects.empty();
  if (builds) {
    throw Error(
        "--run-a and --run-b compare two things that are already built; leave out the sources and "
        "the options for building");
  }
  request.a.launch = program::parse_command(sides.commands[0]);
  request.b.launch = program::parse_command(sides.commands[1]);
}

/// Gives a side that names no compiler the project's own build, or the usual compiler.
void choose_compiler(const program::Program& program, Recipe& side) {
  if (names_compiler(side)) return;
  program::Language language = program::Language::c;
  for (const program::Source& source : program.sources)
    language = std::max(language, source.language);
  side.build.compiler = program.is_project()
                            ? program::own_build(program).compiler
                            : toolchain::identify_compiler(toolchain::default_program(language));
}

}  // namespace

explain::ExplainRequest request_for(const SideOptions& sides, const ProgramOptions& options,
                                    const Strings& inputs, const Context& context,
                                    const fs::path& scratch, const fs::path& results) {
  explain::ExplainRequest request{
      {.comparison_options = options.comparison_options, .jobs = context.jobs}};
  const bool has_commands = !sides.commands[0].empty() || !sides.commands[1].empty();
  const bool has_both = !sides.builds[0].empty() && !sides.builds[1].empty();
  if (has_commands) {
    read_commands(sides, options, inputs, request);
    request.program = options.program_without_sources(context, results);
  } else {
    // Parse the builds first, so that a typo is reported before a project is read.
    request.b = parse_side(sides.builds[sides.builds[1].empty() ? 0 : 1]);
    request.a = has_both ? parse_side(sides.builds[0]) : request.b;
    const ScopedVariables for_the_project(request.b.build.variables);
    request.program = options.program(inputs, context, scratch, results);
  }
  for (const int k : {0, 1}) {
    program::Launch& launch = (k == 0 ? request.a : request.b).launch;
    launch.launcher = shell_split(sides.launchers[k]);
    append(request.program.named_by_sides, program::paths_named_by(launch));
  }
  if (has_commands) return request;
  const bool is_cuda = request.program.has(program::Language::cuda);
  const bool is_run_otherwise = request.a.launch != request.b.launch;
  if (!names_compiler(request.b) && !is_run_otherwise && !has_both &&
      !request.program.is_project() && !is_cuda)
    throw Error("name the builds to compare, as in --a 'gcc -O2' --b 'gcc -O3 -ffast-math'");
  choose_compiler(request.program, request.a);
  choose_compiler(request.program, request.b);
  if (request.program.is_project() && request.a.build.variables != request.b.build.variables) {
    const ScopedVariables for_the_project(request.a.build.variables);
    experiment::give_sides_their_flags(options.program(inputs, context, scratch / "as-a", results),
                                       request);
  }
  if (has_both || is_run_otherwise) {
    experiment::drop_flags_of_one_side(request.program, request.a.build, request.b.build);
    return request;
  }
  explain::compare_with_strict_twin(request);
  request.a.build.variables = request.b.build.variables;
  request.host_against_device = is_cuda;
  return request;
}

}  // namespace fpmatrix::commands
