#include "driver/study/program/program_matrix.hpp"
#include "driver/code/reader.hpp"
#include "driver/experiment/program/source_lines.hpp"
#include "driver/intervene/source/pin/libclang_search.hpp"
#include "driver/report/results/document.hpp"
#include "driver/study/program/packed_program.hpp"
#include "driver/study/program/program_outcomes.hpp"
#include "driver/study/program/timing.hpp"
#include "driver/subject/backend/steps.hpp"
#include "driver/subject/program/device_code.hpp"
#include "driver/subject/program/drivers.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"

namespace fpmatrix::study {
namespace {

using program::Language;

/// Returns the compiler to invoke. The plan names C++ compilers, but loose C or Fortran sources
/// need the family's C or Fortran driver, which picks each source's language by its extension.
toolchain::Compiler driver_for(const toolchain::Compiler& compiler,
                               const program::Program& program) {
  const bool fortran = program.has(Language::fortran);
  if (compiler.is_cuda() || program.is_project() || !(fortran || program.has(Language::c)))
    return compiler;
  return toolchain::sibling(compiler, fortran ? Language::fortran : Language::c);
}

/// Returns the options that change what is compared, in a form that does not depend on the machine
/// or its paths.
Strings comparing_options(const program::Program& program,
                          const program::ComparisonOptions& comparison_options,
                          const fs::path& work) {
  std::set<std::string> macros;
  for (const program::Source& source : program.sources) {
    for (const std::string& flag : source.flags) {
      if (flag.starts_with("-D") && !has_text(flag, work.string())) macros.insert(flag);
      if (flag.starts_with("-std=") && !program.is_project()) macros.insert(flag);
    }
  }
  Strings words(macros.begin(), macros.end());
  if (!program.run_command.empty()) append(words, {"--run", program.run_command});
  for (const std::string& file : program.output_files) append(words, {"--output-file", file});
  for (const std::string& pattern : comparison_options.ignore) append(words, {"--ignore", pattern});
  if (comparison_options.tolerance > 0)
    append(words, {"--tolerance", fmt::to_string(comparison_options.tolerance)});
  return words;
}

/// Returns a recipe that only identifies the variant. It is never built, because the variant's
/// build is supplied before it is run.
program::Recipe name_of(const plan::Configuration& variant) {
  return {{variant.compiler(), {variant.id()}}};
}

}  // namespace

ProgramMatrix::ProgramMatrix(StudyContext& context, const ProgramInput& input,
                             std::optional<program::Program> program)
    : request_(context.request),
      setup_(context.setup),
      input_(input),
      program_(std::move(program)),
      work_(context.builder.folder()),
      prober_(context.prober),
      scratch_(work_ / "program") {
  if (request_.is_resumed()) {
    restore(request_.saved.at("work"));
  } else {
    program::keep_standard_input(*program_, scratch_ / "stdin");
  }
}

bool ProgramMatrix::build_baseline(const plan::Configuration& variant) {
  const int before = compiles_;
  build({variant}, "baseline");
  return compiles_ > before;
}

void ProgramMatrix::time_variants() {
  const std::string strict_result = outcomes_.at(plan_.front().id()).at("result");
  std::vector<fs::path> executables;
  std::vector<bool> strict;
  for (const auto& [id, outcome] : outcomes_) {
    const fs::path& executable = builds_.at(id).executable;
    if (outcome.contains("failure") || contains(executables, executable)) continue;
    executables.push_back(executable);
    strict.push_back(outcome.at("result") == strict_result);
  }
  const program::Limits limits = program::limits_from(experiments_->slowest_run(), 100, 10);
  std::set<fs::path> unreliable;
  const auto run = [&](std::size_t k) {
    const program::Run made = experiments_->run(executables[k], limits, {});
    if (!made.succeeded) unreliable.insert(executables[k]);
    return made.seconds;
  };
  const std::vector<Timing> timings = time_in_turns(strict, run, request_.deadline);
  for (auto& [id, outcome] : outcomes_) {
    const auto timed = std::find(executables.begin(), executables.end(), builds_.at(id).executable);
    if (timed == executables.end()) continue;
    if (unreliable.contains(*timed)) {
      outcome["failure"] = "it failed in one of its timed runs";
    } else {
      outcome["time"] = timings[timed - executables.begin()].json();
    }
  }
}

/// Keeps each variant's PTX and cubins for `fpmatrix diff`, which needs no compiler.
void ProgramMatrix::keep_device_code() {
  build::Builder steps = builder_->builder();
  const int gpu = backend::native_sm(setup_.machine);
  std::vector<std::tuple<std::string, const char*, fs::path>> queued;
  for (const plan::Configuration& variant : plan_) {
    if (!builds_.contains(variant.id()) || !builds_.at(variant.id()).ok()) continue;
    const program::Build build = recipe_of(variant).build;
    for (const program::Source& source : program_->sources) {
      if (source.language != Language::cuda) continue;
      const fs::path ptx = steps.add(program::ptx_step(build, source, gpu));
      queued.emplace_back(variant.id(), "ptx", ptx);
      queued.emplace_back(variant.id(), "sass",
                          steps.add(program::assembling_ptx_step(program::for_source(build, source),
                                                                 ptx, "cubin", gpu)));
    }
  }
  steps.build("device code");
  for (const auto& [id, view, file] : queued) {
    if (steps.outcome(file).ok) device_code_[id][view].push_back(file);
  }
}

void ProgramMatrix::run_plan(const Variants& plan) {
  plan_ = plan;
  if (!request_.is_resumed()) build_matrix();
  if (request_.stage == Stage::whole) run_builds();
}

void ProgramMatrix::run_follow_ups(const Variants& variants, const std::string& label) {
  prober_.probe(variants);
  const Builds builds = build(variants, label);
  for (const plan::Configuration& variant : variants) follow_ups_[variant.id()] = {};
  for (const plan::Configuration& variant : run(builds, variants)) {
    follow_ups_[variant.id()] = {
        .result = outcome_of_run(*experiments_, name_of(variant)).at("result"),
        .executable = builds.at(variant.id()).executable};
  }
}

std::optional<experiment::Observation> ProgramMatrix::observation(
    const plan::Configuration& variant) const {
  if (follow_ups_.contains(variant.id())) return follow_ups_.at(variant.id());
  if (!contains(plan_, variant)) return std::nullopt;
  experiment::Observation seen{.result = outcome_of(variant).value("result", "")};
  if (!seen.result.empty()) seen.executable = builds_.at(variant.id()).executable;
  return seen;
}

Json ProgramMatrix::saved() const {
  Records builds;
  for (const auto& [id, built] : builds_) builds[id] = pack_build(built, work_);
  return {{"about", about_},
          {"program", packed_},
          {"builds", list_of(builds)},
          {"outcomes", list_of(outcomes_)},
          {"outputs", list_of(outputs_)}};
}

const program::Program& ProgramMatrix::users_program() {
  if (!program_) {
    program_ = input_.read();
    program_->standard_input = unpacked().standard_input;
  }
  return *program_;
}

void ProgramMatrix::restore(const Json& work) {
  about_ = work.at("about");
  packed_ = work.at("program");
  for (const auto& [id, packed] : records_in(work.at("builds"))) {
    builds_[id] = unpack_build(packed, work_);
  }
  if (request_.stage != Stage::merge) return;
  outcomes_ = records_in(work.at("outcomes"));
  outputs_ = records_in(work.at("outputs"));
  // Each shard compared its variants with its own run of the baseline, so those runs must agree.
  for (const Json& pair : work.at("outputs")) {
    if (pair.at(1).at("output_digest") == outputs_.at(pair.at(0)).at("output_digest")) continue;
    if (pair.at(0) != outcomes_.at(setup_.plan.front().id()).at("result")) continue;
    throw Error(
        "the baseline printed something else in each shard, so they cannot be merged; leave out "
        "what changes between runs with --ignore");
  }
}

program::Recipe ProgramMatrix::recipe_of(const plan::Configuration& variant) {
  const toolchain::Compiler& compiler = variant.compiler();
  if (!drivers_.contains(compiler.id))
    drivers_[compiler.id] = driver_for(compiler, users_program());
  const plan::Flags flags = setup_.backends.of(variant).flags(variant);
  program::Recipe recipe{{drivers_[compiler.id], flags.compile}};
  if (compiler.is_cuda()) return recipe;
  recipe.link_flags = flags.link;
  if (program_->has(Language::cxx) && recipe.build.compiler.path != compiler.path) {
    recipe.link_flags->emplace_back("-lstdc++");
  }
  return recipe;
}

ProgramMatrix::Builds ProgramMatrix::build(Variants variants, const std::string& label) {
  std::erase_if(variants, [&](auto& variant) { return prober_.refusal(variant) != nullptr; });
  std::vector<program::Recipe> recipes;
  for (const plan::Configuration& variant : variants) recipes.push_back(recipe_of(variant));
  if (!builder_) builder_.emplace(users_program(), scratch_ / "build", request_.jobs);
  const int compiled_before = builder_->compilations();
  Builds builds;
  for (std::size_t k = 0; program::Built & built : builder_->build(recipes, label)) {
    builds[variants[k++].id()] = std::move(built);
  }
  compiles_ += builder_->compilations() - compiled_before;
  return builds;
}

void ProgramMatrix::build_matrix() {
  const auto works = [&](const plan::Configuration& variant) {
    return prober_.refusal(variant) == nullptr;
  };
  const auto first = std::find_if(plan_.begin(), plan_.end(), works);
  if (first == plan_.end())
    throw Error("no variant of the plan has flags that its compiler accepts");
  const program::Build strict = recipe_of(*first).build;
  const program::Built baseline = build({*first}, "baseline").at(first->id());
  if (!baseline.ok()) {
    throw Error("the baseline ({}) failed to build:\n{}", strict.text(), baseline.failure());
  }
  builds_ = build(plan_, "matrix");
  if (program_->has(Language::cuda) && !is_to_be_saved(request_)) keep_device_code();

  const ProgramIdentity identity = identify_program(*program_, baseline, strict.compiler, work_);
  const program::Source& main = program_->sources.front();
  files_ = identity.files;
  about_ = {{"name", program_->name},
            {"file", experiment::shown_path(main.path(), program_->folder)},
            {"source", read_file(main.path())},
            {"digest", identity.source_digest},
            {"input_digest", identity.input_digest},
            {"arguments", program_->arguments},
            {"options", comparing_options(*program_, input_.comparison_options, work_)}};
  if (is_to_be_saved(request_)) packed_ = pack_program(*program_, baseline, work_);
}

program::Program ProgramMatrix::unpacked() const {
  program::Program program = unpack_program(packed_, work_, scratch_ / "libraries");
  program.launcher = request_.launcher;
  program.timeout_seconds = input_.timeout_seconds;
  return program;
}

std::string ProgramMatrix::obstacle(const plan::Configuration& variant) const {
  return setup_.backends.of(variant).obstacle(variant);
}

Variants ProgramMatrix::run(const Builds& builds, Variants variants) {
  std::erase_if(variants, [&](const plan::Configuration& variant) {
    return !builds.contains(variant.id()) || !builds.at(variant.id()).ok() ||
           !obstacle(variant).empty();
  });
  std::vector<program::Recipe> recipes;
  for (const plan::Configuration& variant : variants) {
    experiments_->adopt(recipes.emplace_back(name_of(variant)), builds.at(variant.id()));
  }
  experiments_->observe_all(recipes);
  return variants;
}

void ProgramMatrix::run_builds() {
  const plan::Configuration& baseline = plan_.front();
  if (const backend::FlagVerdict* refusal = prober_.refusal(baseline)) {
    throw Error("the baseline ({}) cannot be built: {}", baseline.id(), refusal->reason);
  }
  if (const std::string reason = obstacle(baseline); !reason.empty()) {
    throw Error("the program builds, but it needs a GPU to run: {}", reason);
  }
  experiments_.emplace(experiment::ProgramPair{.program = program_ ? *program_ : unpacked(),
                                               .a = name_of(baseline),
                                               .b = name_of(baseline),
                                               .comparison_options = input_.comparison_options,
                                               .jobs = request_.jobs,
                                               .prebuilt_a = builds_.at(baseline.id())},
                       scratch_);
  const Variants running = run(builds_, plan_);
  experiments_->find_more_noise();
  for (const plan::Configuration& variant : running) {
    const Json& outcome = outcomes_[variant.id()] = outcome_of_run(*experiments_, name_of(variant));
    const std::string result = outcome["result"];
    if (!outputs_.contains(result))
      outputs_[result] =
          describe_output(*experiments_, name_of(variant), input_.comparison_options);
  }
  // Another shard may hold a variant that succeeds.
  const program::Run& first = experiments_->run_of(name_of(baseline));
  if (!first.succeeded && outputs_.size() == 1 && request_.shard.count == 0) {
    throw Error("all variants fail alike ({}), so equal output shows nothing:\n{}", first.ending,
                first.last_words());
  }
}

Json ProgramMatrix::outcome_of(const plan::Configuration& variant) const {
  if (const backend::FlagVerdict* refusal = prober_.refusal(variant)) {
    return {{"status", refusal->kind_name()}, {"reason", refusal->reason}};
  }
  if (const program::Built& built = builds_.at(variant.id()); !built.ok()) {
    return {{"status", "failed"},
            {"reason", backend::first_error_line(built.outcome.log)},
            {"log", fmt::format("{:.4000}", built.outcome.log)}};
  }
  if (outcomes_.contains(variant.id())) return outcomes_.at(variant.id());
  return {{"status", "built"}, {"reason", obstacle(variant)}};
}

Json ProgramMatrix::variant_json(const plan::Configuration& variant) const {
  Json json = results::begin_variant(variant, setup_.backends.of(variant).flags(variant), true);
  json["commands"] = Json::array();
  json["listings"] = Json::object();
  if (const auto built = builds_.find(variant.id()); built != builds_.end()) {
    for (const Strings& words : built->second.commands)
      json["commands"].push_back(shell_join(words));
    auto files = device_code_.contains(variant.id()) ? device_code_.at(variant.id())
                                                     : std::map<std::string, Strings>();
    for (const fs::path& binary : built->second.binaries) {
      if (fs::exists(binary))
        files[code::view_name(code::view_of(native_architecture))].push_back(binary);
    }
    for (const auto& [view, paths] : files) {
      for (const fs::path path : paths)
        json["binaries"][view].push_back(
            fs::absolute(path).lexically_relative(fs::absolute(work_).parent_path()));
    }
  }
  json.update(outcome_of(variant));
  json.erase("result");
  return json;
}

std::string ProgramMatrix::digest_of_pair(const plan::Configuration& model,
                                          const plan::Configuration& variant) const {
  Digest digest;
  digest.add(digest_of_file_dates({"variants"}))
      .add(setup_.machine.identity())
      .add(dump_json(about_));
  for (const fs::path& library : pin::libclang_files()) digest.add(library.string());
  for (const plan::Configuration* side : {&model, &variant}) {
    const std::string result = outcomes_.at(side->id()).at("result");
    digest.add(side->id()).add(side->compiler().identity).add(dump_json(outputs_.at(result)));
    if (!builds_.contains(side->id())) continue;
    digest.add(builds_.at(side->id()).executable.string());
    for (const Strings& command : builds_.at(side->id()).commands) digest.add(command);
  }
  return digest.hex();
}

}  // namespace fpmatrix::study
