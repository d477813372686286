#include <memory>

#include "driver/cli/commands.hpp"
#include "driver/cli/program_options.hpp"
#include "driver/explain/explain.hpp"
#include "driver/explain/explanation_json.hpp"
#include "driver/explain/render.hpp"
#include "driver/support/error.hpp"

namespace fpmatrix::cli {
namespace {

struct ExplainOptions {
  Strings inputs;
  std::string a;
  std::string b;
  bool json = false;
  ProgramOptions program;
};

explain::Request explain_request(const ExplainOptions& options, const Context& context) {
  explain::Request request{.program = options.program.program(options.inputs, context),
                           .leniency = options.program.leniency,
                           .jobs = context.jobs};
  const bool cuda = request.program.has(program::Language::cuda);
  if (!options.a.empty() && !options.b.empty()) {
    request.a.build = program::parse_build(options.a);
    request.b.build = program::parse_build(options.b);
  } else if (cuda || !options.a.empty() || !options.b.empty()) {
    const std::string named = options.a + options.b;
    request.b.build = program::parse_build(named.empty() ? "nvcc" : named);
    request.a.build = explain::strict_twin(request.b.build, request.program);
    request.host_against_device = cuda;
  } else {
    throw Error("name the builds to compare, as in --a 'gcc -O2' --b 'gcc -O3 -ffast-math'");
  }
  return request;
}

int run_explain(const ExplainOptions& options, const Context& context) {
  const explain::Request request = explain_request(options, context);
  const ScratchFolder scratch;
  const explain::Explanation explanation = explain::explain(request, scratch.path());
  fmt::print("{}", options.json ? dump_json(explain::explanation_json(explanation), 2) + "\n"
                                : explain::render_text(explanation, context.paint));
  return explanation.verdict == "identical" ? 0 : 1;
}

}  // namespace

Subcommand explain_command() {
  const auto options = std::make_shared<ExplainOptions>();
  Subcommand command{"explain",
                     "Find the flag, the line and the fix behind two builds' different numbers",
                     {{"inputs",
                       &options->inputs,
                       "The program's sources; its arguments follow --",
                       "FILE",
                       {},
                       true},
                      {"--a", &options->a, "The first build, such as 'gcc -O2'", "COMMAND"},
                      {"--b", &options->b,
                       "The second build. One alone is compared with its strict self", "COMMAND"},
                      {"--json", &options->json, "Print JSON"}},
                     [options](const Context& context) { return run_explain(*options, context); }};
  append(command.options, options->program.options());
  return command;
}

}  // namespace fpmatrix::cli
