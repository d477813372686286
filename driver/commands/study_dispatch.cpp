#include "driver/commands/study_dispatch.hpp"

#include <fmt/format.h>
#include "driver/commands/requirements.hpp"
#include "driver/experiment/program/own_flags.hpp"
#include "driver/report/results/output_folder.hpp"
#include "driver/study/kernel/studied_kernels.hpp"
#include "driver/study/program/studied_program.hpp"
#include "driver/subject/kernel/discovery.hpp"
#include "support/error.hpp"

namespace fpmatrix::commands {
namespace {

void list_plan(const study::StudySetup& setup, const study::Shard& shard) {
  const auto share = study::share_of(setup.plan, shard);
  for (const plan::Configuration& configuration : share) {
    const backend::Backend& backend = setup.backends.of(configuration);
    const plan::Flags flags = backend.flags(configuration);
    const std::string obstacle = backend.obstacle(configuration);
    fmt::print("{}\t{}{}{}\n", configuration.id(), shell_join(flags.compile),
               flags.link.empty() ? "" : "; link with " + shell_join(flags.link),
               obstacle.empty() ? "" : "\t(will not run: " + obstacle + ")");
  }
  fmt::print(stderr, "{}; their flags are probed when the study runs\n",
             counted(share.size(), "variant"));
}

void note_missing_tools(const study::StudySetup& setup, bool explains_lines) {
  note_if_missing(objdump_tool);
  const auto is_cuda = [](const plan::Configuration& one) { return one.compiler().is_cuda(); };
  if (std::any_of(setup.plan.begin(), setup.plan.end(), is_cuda)) note_if_missing(nvdisasm_tool);
  if (explains_lines) note_if_no_libclang();
}

bool names_a_program(const StudyOptions& options) {
  const study::StudyRequest& request = options.request;
  if (request.is_resumed()) return !request.saved.at("work").contains("kernels");
  return options.program.names_project(request.inputs) ||
         !std::all_of(request.inputs.begin(), request.inputs.end(), kernel::is_kernel_file);
}

/// Changes the current folder, and changes it back on destruction.
class ScopedWorkingDirectory {
 public:
  explicit ScopedWorkingDirectory(const fs::path& folder) { fs::current_path(folder); }
  ~ScopedWorkingDirectory() {
    std::error_code gone;
    fs::current_path(home_, gone);
  }
  ScopedWorkingDirectory(const ScopedWorkingDirectory&) = delete;
  ScopedWorkingDirectory& operator=(const ScopedWorkingDirectory&) = delete;

 private:
  fs::path home_ = fs::current_path();
};

program::Program read_program(const StudyOptions& options, const Context& context) {
  const study::StudyRequest& request = options.request;
  const fs::path output = fs::absolute(request.output);
  // A project's generated files go into the work folder, so first check that it is fpmatrix's.
  if (options.program.names_project(request.inputs) && !options.list && !request.is_resumed()) {
    const results::StudyFolder claimed(output);
  }
  // --list must leave no files behind, so it uses a temporary folder.
  const ScratchFolder passing;
  const fs::path scratch = options.list ? passing.path() : fs::absolute(request.work_folder());
  const ScopedWorkingDirectory where_typed(request.command.at("folder").get<std::string>());
  program::Program program = options.program.program(request.inputs, context, scratch, output);
  experiment::drop_flags_of_matrix(program);
  for (const std::string& note : program.notes) fmt::print(stderr, "fpmatrix: note: {}\n", note);
  return program;
}

/// Returns the program to study, or nothing for kernels. Throws Error for options that do not
/// apply.
std::optional<study::ProgramInput> program_input(const StudyOptions& options,
                                                 const Context& context) {
  const study::StudyRequest& request = options.request;
  if (!names_a_program(options)) {
    if (request.groups_only)
      throw Error("--no-explain is for programs with their own main, not for kernels");
    if (request.times) throw Error("--time is for programs; kernels are always timed");
    if (!context.program_arguments.empty()) throw Error("kernels take no arguments after --");
    if (!options.program.words().empty()) {
      throw Error("{} is for programs with their own main, not for kernels",
                  options.program.words().front());
    }
    return std::nullopt;
  }
  const study::StudyRequest plain;
  if (!request.kernels.empty() || !request.precisions.empty() || !request.distribution.empty() ||
      request.size != plain.size || request.seed != plain.seed) {
    throw Error(
        "--kernel, --precision, --size, --seed and --distribution are for kernels, not for a "
        "program with its own main");
  }
  return study::ProgramInput{[&] { return read_program(options, context); },
                             options.program.comparison_options, options.program.words(),
                             options.program.timeout};
}

}  // namespace

Json dispatch_study(StudyOptions& options, const Context& context) {
  study::StudyRequest& request = options.request;
  request.jobs = context.jobs;
  if (options.program.timeout > 0) request.timeout_seconds = options.program.timeout;
  const bool builds = !options.list && !request.is_resumed();
  if (builds) require_ninja();
  study::StudySetup setup(request);
  const auto input = program_input(options, context);
  std::optional<program::Program> program;
  if (input && !request.is_resumed()) {
    program = input->read();
    study::keep_variants_for(*program, setup.plan);
    for (const std::string& id : request.variants) {
      const plan::Configuration named = plan::parse_variant(id, setup.compilers, plan::catalog());
      const auto is_it = [&](const plan::Configuration& kept) {
        return kept.compiler().family == named.compiler().family &&
               kept.choices() == named.choices();
      };
      if (std::none_of(setup.plan.begin(), setup.plan.end(), is_it))
        fmt::print(stderr, "fpmatrix: note: {} cannot build this program, and is left out\n", id);
    }
  }
  if (!input && !request.is_resumed()) {
    std::erase_if(setup.plan, [](const plan::Configuration& variant) {
      const toolchain::Family& family = variant.compiler().traits();
      return family.compiles(program::Language::fortran) &&
             !family.compiles(program::Language::cxx);
    });
  }
  if (options.list) {
    list_plan(setup, request.shard);
    return {};
  }
  if (builds) note_missing_tools(setup, input && !request.groups_only);
  return input ? study::study_program(request, setup, *input, std::move(program))
               : study::study_kernels(request, setup);
}

Json merge_shards(study::Gathered shards, const fs::path& output, Context context) {
  StudyOptions options;
  options.restore_from(std::move(shards), context);
  options.request.stage = study::Stage::merge;
  options.request.output = output;
  return dispatch_study(options, context);
}

}  // namespace fpmatrix::commands
