#include <memory>

#include "driver/attribute/program/explain.hpp"
#include "driver/commands/commands.hpp"
#include "driver/commands/explain_sides.hpp"
#include "driver/commands/requirements.hpp"
#include "driver/report/explanation/explanation_json.hpp"
#include "driver/report/explanation/render.hpp"
#include "driver/report/python.hpp"
#include "driver/report/results/explain_folder.hpp"
#include "support/error.hpp"

namespace fpmatrix::commands {
namespace {

struct ExplainOptions {
  Strings inputs;
  SideOptions sides;
  bool json = false;
  bool all_digits = false;
  bool causes_only = false;
  std::string output;
  std::string patch;
  double budget = 0;
  ProgramOptions program;
};

/// Throws Error if the file exists and is not a patch, since it may be one of the user's sources.
void require_place_for_patch(const fs::path& file) {
  if (!fs::exists(file)) return;
  const std::string text = read_file(file);
  if (!text.empty() && !text.starts_with("--- a/"))
    throw Error("--patch {}: that file exists and is not a patch; name another", file.string());
}

void check_tools(const ExplainOptions& options) {
  if (options.sides.commands.front().empty()) {
    require_ninja();
    note_if_no_libclang();
  }
  note_if_missing(objdump_tool);
  const auto is_cuda = [](const std::string& input) { return input.ends_with(".cu"); };
  if (std::any_of(options.inputs.begin(), options.inputs.end(), is_cuda))
    note_if_missing(nvdisasm_tool);
  if (!options.output.empty() && !report::python_problem().empty()) {
    fmt::print(stderr, "fpmatrix: note: there will be no page, as {}; {}\n",
               report::python_problem(), report::python_remedy());
  }
}

int run_explain(const ExplainOptions& options, const Context& context) {
  const Deadline::Time deadline = Deadline::after(options.budget);
  if (!options.patch.empty()) require_place_for_patch(options.patch);
  check_tools(options);
  const ScratchFolder temporary;
  std::optional<results::ExplainFolder> folder;
  if (!options.output.empty()) {
    if (lies_in(fs::current_path(), fs::weakly_canonical(fs::absolute(options.output)))) {
      throw Error("-o {} holds the current folder; name a folder of its own", options.output);
    }
    folder.emplace(options.output);
  }
  const fs::path scratch = folder ? folder->work() : temporary.path();
  explain::ExplainRequest request =
      request_for(options.sides, options.program, options.inputs, context, scratch, options.output);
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
       {"--a", &options->sides.builds.front(),
        "The first build, such as 'gcc -O2' or 'OMP_NUM_THREADS=1 gcc -fopenmp'", "COMMAND"},
       {"--b", &options->sides.builds.back(),
        "The second build. One alone is compared with its strict self", "COMMAND"},
       {"--run-a", &options->sides.commands.front(),
        "The first of two commands to compare, with nothing to build", "COMMAND"},
       {"--run-b", &options->sides.commands.back(), "The second", "COMMAND"},
       {"--launcher-a", &options->sides.launchers.front(),
        "Put this before each run of A, as in 'mpirun -n 2'", "COMMAND"},
       {"--launcher-b", &options->sides.launchers.back(), "Put this before each run of B",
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
