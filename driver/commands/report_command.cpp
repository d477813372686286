#include <fmt/format.h>

#include <memory>

#include "driver/commands/commands.hpp"
#include "driver/commands/study_dispatch.hpp"
#include "driver/report/python.hpp"
#include "driver/report/results/document.hpp"
#include "driver/report/results/machines.hpp"
#include "driver/report/results/output_folder.hpp"
#include "driver/report/terminal_machines.hpp"
#include "driver/report/terminal_summary.hpp"
#include "driver/study/saved_study.hpp"
#include "support/error.hpp"

namespace fpmatrix::commands {
namespace {

struct ReportOptions {
  Strings studies;
  std::string output;
  std::string ulp_budget;  ///< A string, so that it can be empty when the option is not given.
};

/// Renders the reports with Python, and returns what the renderer printed.
std::string render_reports(const fs::path& results, const fs::path& folder,
                           const ReportOptions& options, int jobs) {
  results::refuse_foreign_reports(folder);
  const results::OutputLock lock(folder);
  Strings arguments = {"--output=" + folder.string(), fmt::format("--jobs={}", jobs)};
  if (!options.ulp_budget.empty()) arguments.push_back("--ulp-budget=" + options.ulp_budget);
  append(arguments, Strings{"--", results});
  return report::run_report_module("fpmatrix_report", arguments);
}

void save_copy(Json document, const fs::path& folder) {
  const results::OutputLock lock(folder);
  fs::remove(study::saved_study_file(folder));
  results::save(document, folder);
}

/// Throws Error if writing to any of the folders would overwrite an input study or a user's file.
/// Call it before writing to any of them.
void check_outputs(const std::vector<fs::path>& folders, const ReportOptions& options) {
  for (const fs::path& folder : folders) {
    for (const fs::path study : options.studies) {
      if (fs::weakly_canonical(results::results_file(study)) ==
          fs::weakly_canonical(folder / "results.json")) {
        throw Error("the merge would replace {}; choose another -o", study.string());
      }
    }
    results::refuse_foreign_results(folder);
    results::refuse_foreign_reports(folder);
  }
}

/// Compares the studies of several machines, and saves the result in `output`. Each machine's own
/// results and reports go in a subfolder.
Json merge_machines(std::vector<study::Gathered> gathered, const fs::path& output,
                    const ReportOptions& options, const Context& context) {
  std::vector<results::NamedStudy> studies;
  std::vector<fs::path> folders = {output};
  for (const auto& [places, saved] : gathered) {
    const std::string name = places.size() == 1
                                 ? places.front().string()
                                 : fmt::format("{} and {}", places.front().string(),
                                               counted(places.size() - 1, "other shard"));
    const results::NamedStudy study{name, results::load(places.front())};
    for (const auto& earlier : studies) results::require_comparable(earlier, study);
    studies.push_back(study);
    folders.push_back(output / fmt::format("machine-{}", studies.size()));
  }
  check_outputs(folders, options);
  const results::OutputLock lock(output);
  for (std::size_t k = 0; k < studies.size(); ++k) {
    const fs::path& folder = folders[k + 1];
    if (gathered[k].saved.is_null()) {
      studies[k].document.erase("machines");
      save_copy(studies[k].document, folder);
    } else {
      studies[k].document = merge_shards(std::move(gathered[k]), folder, context);
    }
    render_reports(folder / "results.json", folder, options, context.jobs);
  }
  Json document = studies.front().document;
  document["machines"] = results::compare_machines(studies);
  fs::remove(study::saved_study_file(output));
  results::save(document, output);
  return document;
}

int run_report(const ReportOptions& options, const Context& context) {
  if (!context.program_arguments.empty()) throw Error("report takes no arguments after --");
  const fs::path first = options.studies.front();
  // A single results file is rendered without merging, even if it is a shard's.
  const bool is_alone = options.studies.size() == 1 && !fs::exists(study::saved_study_file(first));
  if (is_alone) results::load(first);  // Rejects an invalid file with the usual message.
  report::require_python();
  auto gathered =
      is_alone ? std::vector<study::Gathered>{{{first}}} : study::gather(options.studies);
  if (gathered.size() == 1 && gathered.front().saved.is_null()) {
    const fs::path file = results::results_file(first);
    const fs::path beside = file.has_parent_path() ? file.parent_path() : ".";
    fmt::print("{}",
               render_reports(file, options.output.empty() ? beside : fs::path(options.output),
                              options, context.jobs));
    return 0;
  }
  const fs::path output = options.output.empty() ? "fpmatrix-merged" : options.output;
  if (gathered.size() == 1) {
    check_outputs({output}, options);
    const Json document = merge_shards(std::move(gathered.front()), output, context);
    fmt::print("{}", report::terminal_summary(document, context.paint));
  } else {
    const Json document = merge_machines(std::move(gathered), output, options, context);
    fmt::print("{}", report::terminal_machines(document["machines"], context.paint));
  }
  fmt::print("\nResults: {}\n", (output / "results.json").string());
  std::fflush(stdout);
  fmt::print("{}", render_reports(output / "results.json", output, options, context.jobs));
  return 0;
}

}  // namespace

Subcommand report_command() {
  auto options = std::make_shared<ReportOptions>();
  return {"report",
          "Write the reports from saved results, merging shards and machines",
          {{"study",
            &options->studies,
            "A study's folder or results.json; or several, to merge",
            "DIR",
            {},
            true},
           {"-o,--output", &options->output,
            "Where they go; else beside the results, or for a merge in fpmatrix-merged", "DIR"},
           {"--ulp-budget", &options->ulp_budget,
            "Print the fastest variant within this error; the reports otherwise use 4", "N"}},
          [options](const Context& context) { return run_report(*options, context); }};
}

}  // namespace fpmatrix::commands
