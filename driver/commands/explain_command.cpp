#include <memory>

#include "driver/attribute/flags/strict_twin.hpp"
#include "driver/attribute/program/explain.hpp"
#include "driver/commands/commands.hpp"
#include "driver/commands/program_options.hpp"
#include "driver/experiment/program/own_flags.hpp"
#include "driver/report/explanation/explanation_json.hpp"
#include "driver/report/explanation/render.hpp"
#include "driver/report/results/explain_folder.hpp"
#include "driver/subject/program/drivers.hpp"
#include "support/error.hpp"

namespace fpmatrix::commands {
namespace {

struct ExplainOptions {
  Strings inputs;
  std::string a;
  std::string b;
  bool json = false;
  bool all_digits = false;
  bool causes_only = false;
  std::string output;
  std::string patch;
  double budget = 0;
  ProgramOptions program;
};

explain::ExplainRequest explain_request(const ExplainOptions& options, const Context& context,
                                        const fs::path& scratch) {
  explain::ExplainRequest request{
      {.comparison_options = options.program.comparison_options, .jobs = context.jobs}};
  // Parse the builds first, so that a typo is reported before a project is read.
  if (!options.a.empty()) request.a.build = program::parse_build(options.a);
  if (!options.b.empty()) request.b.build = program::parse_build(options.b);
  request.program = options.program.program(options.inputs, context, scratch, options.output);
  const bool cuda = request.program.has(program::Language::cuda);
  if (!options.a.empty() && !options.b.empty()) {
    experiment::drop_flags_of_one_side(request.program, request.a.build, request.b.build);
    return request;
  }
  if (!options.a.empty()) {
    request.b = request.a;
  } else if (options.b.empty() && request.program.is_project()) {
    request.b.build = program::own_build(request.program);
  } else if (options.b.empty() && cuda) {
    request.b.build = program::parse_build(toolchain::default_program(program::Language::cuda));
  } else if (options.b.empty()) {
    throw Error("name the builds to compare, as in --a 'gcc -O2' --b 'gcc -O3 -ffast-math'");
  }
  explain::compare_with_strict_twin(request);
  request.host_against_device = cuda;
  return request;
}

/// Throws Error if the file exists and is not a patch, since it may be one of the user's sources.
void require_place_for_patch(const fs::path& file) {
  if (!fs::exists(file)) return;
  const std::string text = read_file(file);
  if (!text.empty() && !text.starts_with("--- a/"))
    throw Error("--patch {}: that file exists and is not a patch; name another", file.string());
}

int run_explain(const ExplainOptions& options, const Context& context) {
  const Deadline::Time deadline = Deadline::after(options.budget);
  if (!options.patch.empty()) require_place_for_patch(options.patch);
  const ScratchFolder temporary;
  std::optional<results::ExplainFolder> folder;
  if (!options.output.empty()) {
    if (lies_in(fs::current_path(), fs::weakly_canonical(fs::absolute(options.output)))) {
      throw Error("-o {} holds the current folder; name a folder of its own", options.output);
    }
    folder.emplace(options.output);
  }
  const fs::path scratch = folder ? folder->work() : temporary.path();
  explain::ExplainRequest request = explain_request(options, context, scratch);
  request.deadline = deadline;
  request.weighs = !options.causes_only;
  request.shows_all_digits = options.all_digits;
  request.joins_patches = !options.patch.empty();
  if (folder) {
    request.saved_runs = scratch / "saved-runs";
    request.on_progress = [&](const explain::Explanation& so_far) {
      folder->write_answer(explain::explanation_json(so_far));
    };
  }
  explain::Explanation explanation = explain::explain(request, scratch);
  if (!explanation.patch.empty()) {
    write_file(fs::weakly_canonical(options.patch), explanation.patch);
    explanation.notes.push_back(
        fmt::format("to apply the patch: patch -p1 < {}", shell_join({options.patch})));
  } else if (request.joins_patches) {
    explanation.notes.push_back(
        fmt::format("no patch was verified, so {} was not written", options.patch));
  }
  fmt::print("{}", options.json ? dump_json(explain::explanation_json(explanation), 2) + "\n"
                                : explain::render_text(explanation, context.paint, true));
  std::fflush(stdout);
  if (folder) request.on_progress(explanation);
  check_interrupt();
  if (folder) fmt::print(stderr, "{}\n", folder->write_page());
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
       {"--json", &options->json, "Print JSON"},
       {"--all-digits", &options->all_digits,
        "Compare the values that are printed, and not their rounded text"},
       {"--causes-only", &options->causes_only,
        "Leave out whether it is rounding, and where the runs part"},
       {"--patch", &options->patch, "Write the source fix here, for patch -p1", "FILE"},
       budget_option(options->budget),
       {"-o,--output", &options->output,
        "Keep the answer, a page and the work here; the same command then goes on from there",
        "DIR"}},
      [options](const Context& context) { return run_explain(*options, context); }};
  append(command.options, options->program.options());
  return command;
}

}  // namespace fpmatrix::commands
