#include <memory>

#include "driver/check/gate.hpp"
#include "driver/check/junit.hpp"
#include "driver/check/kernel_subject.hpp"
#include "driver/check/printout.hpp"
#include "driver/check/program_subject.hpp"
#include "driver/check/sarif.hpp"
#include "driver/check/wording.hpp"
#include "driver/commands/commands.hpp"
#include "driver/commands/program_options.hpp"
#include "driver/commands/requirements.hpp"
#include "driver/subject/kernel/discovery.hpp"
#include "driver/subject/program/run_output.hpp"
#include "support/error.hpp"

namespace fpmatrix::commands {
namespace {

constexpr int default_check_size = 256;

struct CheckOptions {
  Strings inputs;
  Strings builds;
  std::string baseline = "fpmatrix-baseline.json";
  bool record = false;
  bool within_rounding = false;
  program::Digits digits = program::Digits::as_written;  ///< From the baseline.
  Strings files_as_bytes;                                ///< From the baseline.
  double ulps = 0;
  Strings precisions;
  Strings kernels;
  int size = 0;
  std::string junit;
  std::string sarif;
  double budget = 0;
  ProgramOptions program;

  [[nodiscard]] bool names_kernels() const {
    return (!inputs.empty() || !kernels.empty()) &&
           std::all_of(inputs.begin(), inputs.end(), kernel::is_kernel_file);
  }
};

/// Returns the files that this run may write. Throws Error if one would overwrite an unrelated
/// file, or is named twice.
std::set<fs::path> files_to_write(const CheckOptions& options) {
  std::set<fs::path> files{fs::weakly_canonical(fs::absolute(options.baseline))};
  if (options.record && fs::exists(options.baseline) && !check::was_baseline(options.baseline)) {
    throw Error("{} is no baseline, so it is not overwritten", options.baseline);
  }
  for (const auto& [file, mark] :
       {std::pair(options.junit, "<testsuite"), std::pair(options.sarif, "\"runs\"")}) {
    if (file.empty()) continue;
    if (!files.insert(fs::weakly_canonical(fs::absolute(file))).second) {
      throw Error("{} is named twice: --baseline, --junit and --sarif need a file each", file);
    }
    const bool taken = fs::exists(file) && (!fs::is_regular_file(file) || !fs::is_empty(file));
    if (taken && (!fs::is_regular_file(file) || !has_text(read_file(file), mark))) {
      throw Error("{} is no earlier report, so it is not overwritten", file);
    }
  }
  return files;
}

check::Budget budget_of(const CheckOptions& options) {
  check::Budget budget{options.ulps, options.program.comparison_options.tolerance};
  const Strings precisions = study::listed(options.precisions);
  if (options.names_kernels() || precisions.empty()) return budget;
  if (precisions.size() > 1) throw Error("a program's ULPs are counted in one --precision");
  budget.format = host_ref::precision_named(precisions.front()).data;
  return budget;
}

void follow_kernel_baseline(const check::Baseline& baseline, CheckOptions& options) {
  const check::Facts& inputs = baseline.dependencies.inputs;
  if (options.size == 0 && inputs.contains("size"))
    options.size = std::atoi(inputs.at("size").c_str());
  if (!options.precisions.empty()) return;
  for (const check::Record& record : baseline.builds) {
    for (const auto& [name, lines] : record.outputs) {
      const std::string precision(split(name, ' ').back());
      if (!contains(options.precisions, precision)) options.precisions.push_back(precision);
    }
  }
}

/// Applies the baseline's output files and ignore patterns. A check adds them to the typed ones. A
/// new recording uses them only if none were typed.
void follow_program_baseline(check::Baseline& baseline, CheckOptions& options) {
  ProgramOptions& program = options.program;
  const bool keeps_files = !options.record || program.output_files.empty();
  const auto place = [](const std::string& file) { return fs::absolute(file).lexically_normal(); };
  for (check::Record& record : baseline.builds) {
    check::drop_ignored(record, program.comparison_options);
    for (const auto& [name, lines] : record.outputs) {
      Strings& files = program.output_files;
      const fs::path recorded = place(name);
      const auto named = std::find_if(files.begin(), files.end(),
                                      [&](auto& file) { return place(file) == recorded; });
      if (named == files.end() && name != "stdout" && !record.is_unnamed(name) && keeps_files)
        files.push_back(name);
      // Release 0.1.0 stored every binary file as the digest of its bytes.
      if (!options.record && lines.size() == 1 && program::is_digest_of_bytes(lines.front()))
        options.files_as_bytes.push_back(recorded.filename());
    }
  }
  if (!options.record) options.digits = baseline.digits;
  const bool has_tolerances = !baseline.builds.front().tolerances.empty();
  if (options.within_rounding && !options.record && !has_tolerances)
    throw Error("{} holds no tolerances; --record --within-rounding measures them",
                options.baseline);
  options.within_rounding |= has_tolerances;
  if (!options.record || program.comparison_options.ignore.empty())
    append(program.comparison_options.ignore, baseline.ignore);
}

/// Reads the baseline, and fills in the options that it stores. With --record, a missing or damaged
/// baseline is not an error.
check::Baseline follow_baseline(CheckOptions& options) {
  check::Baseline baseline;
  try {
    baseline = check::read_baseline(options.baseline);
  } catch (const Error&) {
    if (!options.record) throw;
  }
  if (baseline.subject != (options.names_kernels() ? "kernels" : "program")) return baseline;
  if (options.builds.empty()) {
    for (const check::Record& record : baseline.builds) options.builds.push_back(record.name);
  }
  if (options.names_kernels()) {
    follow_kernel_baseline(baseline, options);
  } else {
    follow_program_baseline(baseline, options);
  }
  return baseline;
}

std::unique_ptr<check::CheckedSubject> subject_of(const CheckOptions& options,
                                                  const Context& context, const fs::path& scratch,
                                                  check::InputScanner& scanner) {
  if (!options.names_kernels()) {
    if (!options.kernels.empty() || options.size != 0) {
      throw Error("--kernel and --size are for kernels, not for a program with its own main");
    }
    program::Program program = options.program.program(options.inputs, context, scratch);
    program.digits = options.digits;
    program.files_as_bytes = options.files_as_bytes;
    return check::program_subject(
        {program, options.program.comparison_options, files_to_write(options), context.jobs},
        scratch, scanner);
  }
  if (options.within_rounding)
    throw Error("--within-rounding is for programs; for kernels, give --ulp");
  ProgramOptions others = options.program;
  others.comparison_options.tolerance = 0;
  if (!context.program_arguments.empty()) throw Error("kernels take no arguments after --");
  if (const Strings words = others.words(); !words.empty()) {
    throw Error("{} is for programs with their own main, not for kernels", words.front());
  }
  study::StudyRequest request{.inputs = options.inputs,
                              .kernels = options.kernels,
                              .variants = options.builds,
                              .precisions = options.precisions,
                              .size = options.size > 0 ? options.size : default_check_size,
                              .jobs = context.jobs};
  if (others.timeout > 0) request.timeout_seconds = others.timeout;
  request.launcher = shell_split(others.launcher);
  request.compiler_launcher = shell_split(others.compiler_launcher);
  return check::kernel_subject(request, scratch, scanner);
}

void write_reports(const CheckOptions& options, const check::Report& report) {
  if (!options.junit.empty()) write_file(options.junit, check::junit_text(report));
  if (!options.sarif.empty()) write_file(options.sarif, check::sarif_text(report));
}

/// Reports which builds moved. This precedes the search for causes, because a CI job may be killed
/// during the search.
void give_verdict(const CheckOptions& options, const check::Report& report) {
  write_reports(options, report);
  for (const check::CheckOutcome& outcome : report.outcomes) {
    if (outcome.moved())
      fmt::print(stderr, "moved {}: {}\n", outcome.title, check::headline(outcome));
  }
}

void run_gate(CheckOptions options, const Context& context, check::Report& report) {
  const Deadline::Time deadline = Deadline::after(options.budget);
  const check::Baseline earlier = follow_baseline(options);
  const ScratchFolder scratch;
  check::InputScanner scanner(scratch.path());
  const check::Budget budget = budget_of(options);
  const auto subject = subject_of(options, context, scratch.path(), scanner);
  check::Gate gate(*subject, scanner, budget);
  if (!options.record) {
    gate.check(earlier, options.builds, report.outcomes);
    give_verdict(options, report);
    return gate.explain(earlier, deadline, report.outcomes);
  }

  Strings notes;
  check::Baseline baseline = gate.record(
      options.builds, options.within_rounding ? std::optional(deadline) : std::nullopt, notes);
  baseline.ignore = options.program.comparison_options.ignore;
  write_file(fs::weakly_canonical(options.baseline), check::baseline_text(baseline));
  fmt::print("recorded {} in {}\n", counted(baseline.builds.size(), "build"), options.baseline);
  for (const check::Record& old : earlier.builds) {
    const auto is_kept = [&](const check::Record& record) { return record.name == old.name; };
    if (std::none_of(baseline.builds.begin(), baseline.builds.end(), is_kept)) {
      notes.push_back("it no longer has " + old.title());
    }
  }
  for (const std::string& note : notes) {
    fmt::print("{} {}\n", context.paint(TextColour::cyan, "note:"), note);
  }
}

int run_check(const CheckOptions& options, const Context& context) {
  files_to_write(options);
  check::Report report{options.baseline};
  try {
    require_ninja();
    note_if_missing(objdump_tool);
    run_gate(options, context, report);
  } catch (const std::exception& error) {
    // The reports are still written, so that an earlier run's are not mistaken for this run's.
    report.trouble = message_of(error);
  }
  bool moved = false;
  for (const check::CheckOutcome& outcome : report.outcomes) {
    fmt::print("{}", check::outcome_text(outcome, context.paint));
    moved |= outcome.moved();
  }
  if (moved) fmt::print("If the move is meant, --record writes {} anew.\n", options.baseline);
  std::fflush(stdout);
  write_reports(options, report);
  check_interrupt();
  if (!report.trouble.empty()) throw Error("{}", report.trouble);
  return moved ? 1 : 0;
}

}  // namespace

Subcommand check_command() {
  const auto options = std::make_shared<CheckOptions>();
  Subcommand command{
      "check",
      "Fail if results have moved from a recorded baseline, and say what changed",
      {{"inputs", &options->inputs,
        "Sources, a project or kernel files; a program's arguments follow --", "INPUT"},
       {"--with", &options->builds,
        "A build, such as 'gcc -O2', or a kernel's variant; by default the baseline's", "BUILD"},
       {"--baseline", &options->baseline, "The recorded results", "FILE"},
       {"--record", &options->record, "Write the baseline, and check nothing"},
       {"--within-rounding", &options->within_rounding,
        "With --record, let each number move as far as rounding alone moves it"},
       {"--ulp", &options->ulps, "How far a number may move; 0 is bit for bit", "N"},
       {"--precision", &options->precisions,
        "The format of a program's ULPs (f64), or kernels' precisions (f32,f64)", "NAME"},
       {"--kernel", &options->kernels, "A built-in kernel to check", "NAME"},
       {"--size",
        &options->size,
        "Scales each kernel's data; by default the baseline's, or 256",
        "N",
        {},
        false,
        1},
       budget_option(options->budget),
       {"--junit", &options->junit, "Write JUnit XML here", "FILE"},
       {"--sarif", &options->sarif, "Write SARIF 2.1.0 here", "FILE"}},
      [options](const Context& context) { return run_check(*options, context); }};
  append(command.options, options->program.options());
  return command;
}

}  // namespace fpmatrix::commands
