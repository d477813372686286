#include <fmt/format.h>

#include <memory>

#include "driver/commands/commands.hpp"
#include "driver/commands/study_dispatch.hpp"
#include "driver/report/python.hpp"
#include "driver/report/results/document.hpp"
#include "driver/report/results/output_folder.hpp"
#include "driver/report/study_reports.hpp"
#include "driver/report/terminal_summary.hpp"
#include "support/error.hpp"

namespace fpmatrix::commands {
namespace {

void require_some_run(const Json& document, const fs::path& results) {
  const Json& variants = document.at("variants");
  const auto has_run = [](const Json& variant) {
    return !contains(Strings{"built", "rejected", "ignored", "failed"},
                     variant.at("status").get<std::string>());
  };
  if (std::any_of(variants.begin(), variants.end(), has_run)) return;
  throw Error("no variant ran. The first, {}: {}\n{} has the others' reasons",
              variants.at(0).at("id").get<std::string>(), variants.at(0).value("reason", ""),
              results.string());
}

int run_study(StudyOptions& options, Context context) {
  options.complete_request(context);
  const study::StudyRequest& request = options.request;
  const bool has_reports =
      !options.no_report && !options.list && !options.build_only && request.shard.count == 0;
  if (has_reports) results::refuse_foreign_reports(request.output);
  if (has_reports && !request.is_resumed() && !report::python_problem().empty()) {
    throw Error(
        "the reports cannot be written, as {}; {}. With --no-report the study needs no Python",
        report::python_problem(), report::python_remedy());
  }
  const Json document = dispatch_study(options, context);
  if (options.list) return 0;
  if (options.build_only) {
    fmt::print("Built, and not run. The folder can be moved. To run it:\n  {}\n",
               shell_join({"fpmatrix", "study", "--resume", request.output}));
    return 0;
  }
  const fs::path results = results::results_file(request.output);
  require_some_run(document, results);
  fmt::print("{}\nResults: {}\n", report::terminal_summary(document, context.paint),
             results.string());
  std::fflush(stdout);
  if (!has_reports) return 0;
  // A compute node often has no Python. That is not an error, as results.json is complete.
  if (const std::string problem = request.is_resumed() ? report::python_problem() : "";
      !problem.empty()) {
    fmt::print("No reports, as {}. `fpmatrix report` writes them on any machine.\n", problem);
    return 0;
  }
  const results::OutputLock lock(request.output);
  fmt::print("{}", report::write_study_reports(document, request.output, context.jobs));
  return 0;
}

}  // namespace

Subcommand study_command() {
  auto options = std::make_shared<StudyOptions>();
  return {"study", "Build and run a matrix of variants, and attribute every difference",
          options->options(),
          [options](const Context& context) { return run_study(*options, context); }};
}

}  // namespace fpmatrix::commands
