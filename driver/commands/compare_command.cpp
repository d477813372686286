#include <cstdio>
#include <memory>

#include "driver/commands/commands.hpp"
#include "driver/numerics/saved/saved_outputs.hpp"
#include "driver/report/python.hpp"
#include "support/error.hpp"

namespace fpmatrix::commands {
namespace {

struct CompareOptions {
  compare::CompareRequest request;
  bool json = false;
  std::string plot;
};

void check_plot_name(const CompareOptions& options) {
  const std::string ending = lower_case(fs::path(options.plot).extension().string());
  if (!contains(Strings{".png", ".svg", ".pdf"}, ending)) {
    throw Error("--plot takes a name that ends in .png, .svg or .pdf, not '{}'", options.plot);
  }
}

void draw_comparison(const compare::ArrayComparison& comparison, const std::string& plot) {
  const ScratchFolder scratch;
  const fs::path document = scratch.path() / "compare.json";
  write_file(document, dump_json(to_json(comparison)));
  report::run_report_module("fpmatrix_report.compare_plot",
                            {document.string(), fs::absolute(plot).string()});
}

/// Throws Error if something could not be read, since the answer then does not cover everything.
void refuse_unread(const compare::PartsComparison& comparison) {
  if (!comparison.has_unread_parts()) return;
  const compare::Part& first = comparison.parts.front();
  throw Error("{} could not be read: {}", compare::name_of(first),
              compare::terminal_text(first.unread));
}

int run_compare(CompareOptions options, const Context& context) {
  append(options.request.files, context.program_arguments);
  options.request.jobs = context.jobs;
  if (!options.plot.empty()) {
    check_plot_name(options);
    report::require_python();
  }
  const compare::SavedComparison saved = compare::compare_saved_outputs(options.request);
  const auto* arrays = std::get_if<compare::ArrayComparison>(&saved);
  if (arrays == nullptr && !options.plot.empty())
    throw Error("--plot is for two files of one array each");
  const bool differs = std::visit(
      [&](const auto& comparison) {
        fmt::print("{}", options.json ? dump_json(to_json(comparison), 1) + "\n"
                                      : to_text(comparison, context.paint));
        return comparison.differs();
      },
      saved);
  std::fflush(stdout);
  if (arrays == nullptr) refuse_unread(std::get<compare::PartsComparison>(saved));
  if (!options.plot.empty()) draw_comparison(*arrays, options.plot);
  return differs ? 1 : 0;
}

}  // namespace

Subcommand compare_command() {
  const auto options = std::make_shared<CompareOptions>();
  compare::CompareRequest& request = options->request;
  return {
      "compare",
      "Compare two saved outputs: rounding or bug?",
      {{"files", &request.files,
        "Two folders, or two files: logs, tables, .npy, HDF5, netCDF or raw binary", "FILE"},
       {"--ignore", &request.ignore, "Leave out the lines and variables that match", "REGEX"},
       {"--tolerance", &request.tolerance, "Numbers this close, relatively, are the same", "X"},
       {"--op",
        &request.operation,
        "What both files are the result of",
        "OP",
        {"sum", "dot", "gemv", "gemm", "gram"}},
       {.names = "--input",
        .value = &request.inputs,
        .help = "Its operands, in order",
        .placeholder = "FILE",
        .takes_several = true},
       {"--precision", &request.precision, "What it was computed in (default: as the files show)",
        "TYPE"},
       {"--threshold", &request.threshold, "Say where the test <= X is unsafe", "X"},
       {"--type", &request.types,
        "Of raw files: f16, bf16, f32, f64, c64, c128, i32, i64, u32 or u64; or a list, one a file",
        "TYPE"},
       {"--shape", &request.shape, "Of the two files, if they are raw or flat text",
        "ROWSxCOLUMNS"},
       {"--order",
        &request.order,
        "In which raw files and flat text hold a matrix",
        "ORDER",
        {"row", "column"}},
       {"--plot", &options->plot, "Draw the comparison, as .png, .svg or .pdf", "FILE"},
       {"--json", &options->json, "Print JSON"}},
      [options](const Context& context) { return run_compare(*options, context); }};
}

}  // namespace fpmatrix::commands
