#include <memory>

#include "driver/cli/commands.hpp"
#include "driver/cli/program_options.hpp"
#include "driver/explain/explain.hpp"
#include "driver/explain/explanation_json.hpp"
#include "driver/explain/own_flags.hpp"
#include "driver/explain/render.hpp"
#include "driver/program/drivers.hpp"
#include "support/error.hpp"

namespace fpmatrix::cli {
namespace {

struct ExplainOptions {
  Strings inputs;
  std::string a;
  std::string b;
  bool json = false;
  ProgramOptions program;
};

explain::Request explain_request(const ExplainOptions& options, const Context& context,
                                 const fs::path& scratch) {
  explain::Request request{.leniency = options.program.leniency, .jobs = context.jobs};
  // A mistyped build is refused before a project is read.
  if (!options.a.empty()) request.a.build = program::parse_build(options.a);
  if (!options.b.empty()) request.b.build = program::parse_build(options.b);
  request.program = options.program.program(options.inputs, context, scratch);
  const bool cuda = request.program.has(program::Language::cuda);
  if (!options.a.empty() && !options.b.empty()) {
    explain::yield_to_sides(request.program, request.a.build, request.b.build);
    return request;
  }
  if (!options.a.empty()) {
    request.b = request.a;
  } else if (options.b.empty() && request.program.is_project()) {
    request.b.build = program::own_build(request.program);
  } else if (options.b.empty() && cuda) {
    request.b.build = program::parse_build("nvcc");
  } else if (options.b.empty()) {
    throw Error("name the builds to compare, as in --a 'gcc -O2' --b 'gcc -O3 -ffast-math'");
  }
  explain::compare_with_strict_twin(request);
  request.host_against_device = cuda;
  return request;
}

int run_explain(const ExplainOptions& options, const Context& context) {
  const ScratchFolder scratch;
  const explain::Request request = explain_request(options, context, scratch.path());
  const explain::Explanation explanation = explain::explain(request, scratch.path());
  fmt::print("{}", options.json ? dump_json(explain::explanation_json(explanation), 2) + "\n"
                                : explain::render_text(explanation, context.paint));
  return explanation.verdict == "identical" ? 0 : 1;
}

}  // namespace

Subcommand explain_command() {
  const auto options = std::make_shared<ExplainOptions>();
  Subcommand command{
      "explain",
      "Find the flag, the line and the fix behind two builds' different numbers",
      {{"inputs", &options->inputs,
        "Sources, a CMake folder or a compile_commands.json; arguments follow --", "INPUT"},
       {"--a", &options->a, "The first build, such as 'gcc -O2'", "COMMAND"},
       {"--b", &options->b, "The second build. One alone is compared with its strict self",
        "COMMAND"},
       {"--json", &options->json, "Print JSON"}},
      [options](const Context& context) { return run_explain(*options, context); }};
  append(command.options, options->program.options());
  return command;
}

}  // namespace fpmatrix::cli
