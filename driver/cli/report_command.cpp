#include <fmt/format.h>

#include <memory>

#include "driver/cli/commands.hpp"
#include "driver/report/python.hpp"
#include "driver/results/document.hpp"
#include "driver/support/error.hpp"

namespace fpmatrix::cli {
namespace {

struct ReportOptions {
  std::string study;
  std::string output;
  std::string ulp_budget;  ///< Text, so that the renderer can tell whether one was asked for.
};

int run_report(const ReportOptions& options, const Context& context) {
  if (!context.program_arguments.empty()) throw Error("report takes no arguments after --");
  results::load(options.study);  // Refuses a wrong file as every other command does.
  Strings arguments;
  if (!options.output.empty()) arguments.push_back("--output=" + options.output);
  if (!options.ulp_budget.empty()) arguments.push_back("--ulp-budget=" + options.ulp_budget);
  append(arguments, Strings{"--", results::results_file(options.study)});
  fmt::print("{}", report::run_report_module("fpmatrix_report", arguments));
  return 0;
}

}  // namespace

Subcommand report_command() {
  auto options = std::make_shared<ReportOptions>();
  return {
      "report",
      "Write the HTML, Markdown and CSV reports from a study's saved results",
      {{"study", &options->study, "A study's folder, or its results.json", "DIR", {}, true},
       {"-o,--output", &options->output, "Where the reports go; else beside the results", "DIR"},
       {"--ulp-budget", &options->ulp_budget,
        "Print the fastest variant within this error; the reports otherwise use 4", "N"}},
      [options](const Context& context) { return run_report(*options, context); }};
}

}  // namespace fpmatrix::cli
