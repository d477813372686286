#include <fmt/format.h>

#include <memory>

#include "driver/cli/commands.hpp"
#include "driver/cli/program_options.hpp"
#include "driver/kernel/discovery.hpp"
#include "driver/report/python.hpp"
#include "driver/report/terminal_summary.hpp"
#include "driver/results/document.hpp"
#include "driver/study/kernel_study.hpp"
#include "driver/study/program_study.hpp"
#include "driver/support/error.hpp"

namespace fpmatrix::cli {
namespace {

struct StudyOptions {
  study::Request request;
  ProgramOptions program;
  bool list = false;
  bool no_report = false;
};

void list_plan(const study::Setting& setting) {
  for (const plan::Configuration& configuration : setting.plan) {
    const backend::Backend& backend = setting.backends.of(configuration);
    const plan::Flags flags = backend.flags(configuration);
    const std::string obstacle = backend.obstacle(configuration);
    fmt::print("{}\t{}{}{}\n", configuration.id(), shell_join(flags.compile),
               flags.link.empty() ? "" : "; link with " + shell_join(flags.link),
               obstacle.empty() ? "" : "\t(will not run: " + obstacle + ")");
  }
  fmt::print(stderr, "{}; their flags are probed when the study runs\n",
             counted(setting.plan.size(), "variant"));
}

bool names_a_program(const study::Request& request) {
  return !std::all_of(request.inputs.begin(), request.inputs.end(), kernel::is_kernel_file);
}

Json study_inputs(const StudyOptions& options, const study::Setting& setting,
                  const Context& context) {
  const study::Request& request = options.request;
  if (!names_a_program(request)) {
    if (!context.program_arguments.empty()) throw Error("kernels take no arguments after --");
    if (!options.program.words().empty()) {
      throw Error("{} is for programs with their own main, not for kernels",
                  options.program.words().front());
    }
    return study::study_kernels(request, setting);
  }
  const study::Request plain;
  if (!request.kernels.empty() || !request.precisions.empty() || !request.distribution.empty() ||
      request.size != plain.size || request.seed != plain.seed) {
    throw Error(
        "--kernel, --precision, --size, --seed and --distribution are for kernels, not for a "
        "program with its own main");
  }
  return study::study_program(request, setting,
                              {options.program.program(request.inputs, context),
                               options.program.leniency, options.program.words()});
}

int run_study(StudyOptions& options, const Context& context) {
  study::Request& request = options.request;
  request.jobs = context.jobs;
  if (options.program.timeout > 0) request.timeout_seconds = options.program.timeout;
  study::Setting setting(request);
  if (names_a_program(request))
    study::keep_variants_for(options.program.program(request.inputs, context), setting.plan);
  if (options.list) {
    list_plan(setting);
    return 0;
  }
  const Json document = study_inputs(options, setting, context);
  const fs::path results = results::results_file(request.output);
  fmt::print("{}\nResults: {}\n", report::terminal_summary(document, context.paint),
             results.string());
  std::fflush(stdout);
  if (!options.no_report) {
    fmt::print("{}", report::run_report_module("fpmatrix_report", {"--", results}));
  }
  return 0;
}

}  // namespace

Subcommand study_command() {
  auto options = std::make_shared<StudyOptions>();
  study::Request& request = options->request;
  Subcommand command{
      "study",
      "Build and run a matrix of variants, and attribute every difference",
      {{"input", &request.inputs,
        "Your kernel files, or your program's sources; without any, the built-in kernels", "FILE"},
       {"--kernel", &request.kernels, "A built-in kernel to study", "NAME"},
       {"--matrix", &request.matrix, "default, quick, full, libraries, or a matrix file",
        "NAME|FILE"},
       {"--compiler", &request.compilers, "Keep to this family, version, program or CBLAS",
        "NAME|PATH"},
       {"--axis", &request.axes, "Keep the variants with one of these values",
        "AXIS=VALUE[,VALUE]"},
       {"--variant", &request.variants, "Run this variant in place of a matrix", "ID"},
       {"--precision", &request.precisions, "f32, f64, f80, f32-acc64, f16 or bf16", "NAME"},
       {"--size", &request.size, "Scales each kernel's data", "N", {}, false, 1},
       {"--seed", &request.seed, "Of the kernels' inputs", "N"},
       {"--distribution", &request.distribution, "Replaces the kernels' own inputs", "NAME",
        kernel::distribution_names()},

       {"-o,--output", &request.output, "Where results and reports go", "DIR"},
       {"--list", &options->list, "Print the plan, and build nothing"},
       {"--no-report", &options->no_report, "Write results.json alone"}},
      [options](const Context& context) { return run_study(*options, context); }};
  append(command.options, options->program.options());
  return command;
}

}  // namespace fpmatrix::cli
