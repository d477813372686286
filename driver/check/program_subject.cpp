#include "driver/check/program_subject.hpp"

#include <chrono>
#include <thread>

#include "driver/attribute/significance/sampler.hpp"
#include "driver/check/changes.hpp"
#include "driver/check/edit_search.hpp"
#include "driver/check/own_flags.hpp"
#include "driver/check/printout.hpp"
#include "driver/check/program_inputs.hpp"
#include "driver/check/recorded_build.hpp"
#include "driver/check/tolerances.hpp"
#include "driver/subject/program/drivers.hpp"
#include "support/error.hpp"

namespace fpmatrix::check {
namespace {

using program::Build;
using program::Comparison;
using program::Run;

class ProgramSubject : public CheckedSubject {
 public:
  ProgramSubject(ProgramRequest request, fs::path scratch, InputScanner& scanner)
      : request_(std::move(request)), scratch_(std::move(scratch)), inputs_(scanner) {
    program::keep_standard_input(request_.program, scratch_ / "stdin");
    scan_program_inputs(request_.program, request_.not_inputs, inputs_);
    runner_.emplace(request_.program, scratch_ / "check-runs");
  }

  [[nodiscard]] std::string kind() const override { return "program"; }

  [[nodiscard]] bool has_own_build() const override { return request_.program.is_project(); }

  std::string add_build(const std::string& build) override {
    Strings words = inputs_.portable(shell_split(build));
    Build parsed = program::parse_build(build);
    const std::string typed = std::exchange(words.front(), parsed.compiler.path.filename());
    // If two compilers have the same file name, keep the typed path to tell them apart.
    if (const auto taken = named_.find(shell_join(words));
        taken != named_.end() && taken->second.compiler.path != parsed.compiler.path) {
      words.front() = typed;
    }
    return named_.insert_or_assign(shell_join(words), std::move(parsed)).first->first;
  }

  program::Digits show_all_digits(const std::string& name) override {
    experiment::ProgramExperiments experiments(against_itself(name), scratch_);
    request_.program.digits = experiment::AllDigits(experiments).digits();
    runner_.emplace(request_.program, scratch_ / "check-runs");
    return request_.program.digits;
  }

  RecordedOutputs measure_tolerances(const Record& now, Deadline::Time deadline,
                                     Strings& notes) override {
    constexpr int samples = 24;
    ToleranceMeter meter(now.outputs);
    try {
      experiment::ProgramExperiments experiments(against_itself(now.name), scratch_);
      const experiment::AllDigits all_digits(experiments);
      explain::RoundingSampler sampler(experiments, all_digits, false, deadline);
      sampler.on_sample = [&](const Run& run) {
        meter.add(run.succeeded ? outputs(without_todays_date(run), {})
                                : RecordedOutputs{{"stdout", {}}});
      };
      sampler.sample_up_to(samples);
      if (meter.samples() < explain::RoundingSampler::fewest_samples)
        throw Error(
            "rounding alone changes more than numbers in almost every run; --ignore leaves out "
            "such lines");
    } catch (const Error& error) {
      throw Error("nothing was recorded: with {}, tolerances cannot be measured: {}", now.title(),
                  error.what());
    }
    append(notes, meter.notes());
    return meter.tolerances();
  }

  ObservedBuild observe(const std::string& name, bool repeat) override {
    const Build build = build_named(name);
    const program::Built built = make(request_.program, {build});
    std::string code;
    for (const fs::path& binary : built.binaries) code += read_file(binary);
    const program::ProgramTraits traits = program::traits_of(code);
    inputs_.add_machine(machine_, request_.program.has(program::Language::cuda),
                        traits.uses_threads);
    if (!first_runs_.contains(name)) first_runs_[name] = run(built.executable);
    const Run& first = first_runs_.at(name);
    ObservedBuild seen = repeat && first.succeeded ? with_repeats(first, built.executable, traits)
                                                   : observation(first);
    seen.record = {name,
                   build.compiler.path.filename(),
                   inputs_.portable(build.compiler.banner),
                   other_compilers(request_.program, build),
                   inputs_.portable(build.flags),
                   own_flags(request_.program, inputs_),
                   inputs_.add_headers(built.depfiles),
                   std::move(seen.record.outputs),
                   std::move(seen.record.unnamed_outputs)};
    return seen;
  }

  ObservedBuild observe_recorded(const Record& then, const Record& now) override {
    const program::Program program = with_recorded_flags(request_.program, then, inputs_);
    return observation(
        run(make(program, {recorded_build(then, build_named(now.name), program)}).executable));
  }

  void explain_builds(const Record& then, const Record& now, const ResultPredicate& as_then,
                      const ResultPredicate& as_now, CheckOutcome& outcome) override {
    const Build today = build_named(now.name);
    explain::ExplainRequest pair{{request_.program,
                                  {recorded_build(then, today, request_.program)},
                                  {today},
                                  request_.comparison_options,
                                  request_.jobs}};
    if (!edited_sources(then.source_flags, now.source_flags).empty()) {
      lift_changed_flags(pair, then, make(request_.program, {today}).objects, inputs_);
      if (!as_then(observation(run(make(pair.program, pair.a).executable))) ||
          !as_now(observation(run(make(pair.program, pair.b).executable)))) {
        throw Error("the flags changed differently from file to file");
      }
    }
    outcome.explanation = explain::explain(pair, scratch_);
    for (explain::Cause& cause : outcome.explanation->causes) {
      for (explain::BlamedLine& line : cause.lines) {
        line.file = inputs_.name_of(pair.program.folder / line.file);
      }
    }
  }

  bool narrow_edits(const Record& now, const Facts& recorded_sources, const ResultPredicate& holds,
                    CheckOutcome& outcome) override {
    experiment::ProgramExperiments experiments(against_itself(now.name), scratch_);
    EditSearch search(experiments);
    const auto restores = [&](const Run& undone) {
      return holds(observation(without_todays_date(undone)));
    };
    auto proved = search.prove(recorded_sources, inputs_, restores, outcome.notes);
    if (proved.empty()) {
      search.keep_floating_point(outcome.edits, inputs_);
      return false;
    }
    outcome.edits = std::move(proved);
    outcome.proofs.emplace_back(
        "with only these edits undone, a scratch copy gives the baseline's results");
    return true;
  }

 private:
  [[nodiscard]] Build build_named(const std::string& name) const {
    return name.empty() ? program::own_build(request_.program) : named_.at(name);
  }

  [[nodiscard]] experiment::ProgramPair against_itself(const std::string& name) const {
    const program::Recipe recipe{build_named(name)};
    return {request_.program, recipe, recipe, request_.comparison_options, request_.jobs};
  }

  /// Builds in the folder that `explain` uses, so that it can reuse the objects. Throws Error if
  /// the build fails.
  [[nodiscard]] program::Built make(const program::Program& program,
                                    const program::Recipe& recipe) const {
    const Build& build = recipe.build;
    program::ProgramBuilder program_builder(program, scratch_ / "build", request_.jobs);
    program::Built built = program_builder.build({recipe}, "building").front();
    if (!built.ok()) throw Error("the build with {} failed:\n{}", build.text(), built.failure());
    return built;
  }

  Run run(const fs::path& executable) {
    const double timeout = request_.program.timeout_seconds;
    return without_todays_date(
        runner_->run(executable, timeout > 0 ? program::Limits{timeout} : program::Limits{}));
  }

  [[nodiscard]] Comparison compared(const Run& run) const {
    return {run, request_.program.output_files, request_.comparison_options};
  }

  [[nodiscard]] RecordedOutputs outputs(const Run& run, const program::Places& masked) const {
    return outputs_of(compared(run), masked, inputs_);
  }

  [[nodiscard]] ObservedBuild observation(const Run& run) const {
    ObservedBuild seen;
    if (run.finished) seen.record.outputs = outputs(run, {});
    seen.record.unnamed_outputs = Strings();
    const Strings named = inputs_.portable(request_.program.output_files);
    for (const auto& [name, lines] : seen.record.outputs) {
      if (name != "stdout" && !contains(named, storable(name)))
        seen.record.unnamed_outputs->push_back(name);
    }
    if (run.left_process)
      seen.failure = "a process that it started did not end; --timeout sets the wait";
    if (!run.succeeded) {
      const std::string_view said = trim(run.errors);
      seen.failure = run.ending + (run.timed_out ? "; --timeout sets the limit" : "");
      seen.errors = said.substr(said.size() - std::min<std::size_t>(said.size(), 2000));
      return seen;
    }
    for (std::size_t i = 1; i < run.streams.size(); ++i) {
      if (run.streams[i] != program::unwritten_file) continue;
      seen.failure = request_.program.output_files[i - 1] + " was not written";
    }
    return seen;
  }

  ObservedBuild with_repeats(const Run& first, const fs::path& executable,
                             const program::ProgramTraits& traits) {
    ObservedBuild seen = observation(first);
    if (traits.reads_whole_seconds) std::this_thread::sleep_for(std::chrono::seconds(1));
    const double most = traits.uses_threads ? 10 : 3;
    std::vector<Run> runs(
        static_cast<std::size_t>(std::clamp(1 / std::max(first.cpu_seconds, 0.001), 1.0, most)));
    const Comparison comparison = compared(first);
    program::Places moved;
    for (Run& again : runs) {
      again = run(executable);
      if (ObservedBuild other = observation(again); !other.failure.empty()) return other;
      moved.merge(program::places_of(comparison.changes(again)));
    }
    const program::ClockEffects clock = program::find_clock_effects(
        comparison, moved, {}, [&](int, const program::RunOptions& options) {
          return with_dates_masked_as(
              runner_->run(executable, program::scripted_limits(first), options), first);
        });
    const program::Places masked =
        program::classify_noise(comparison, moved, clock, traits).incidental;
    seen.record.outputs = outputs(first, masked);
    for (const Run& again : runs) seen.repeats.push_back(outputs(again, masked));
    return seen;
  }

  ProgramRequest request_;
  fs::path scratch_;
  InputScanner& inputs_;
  toolchain::Machine machine_ = toolchain::probe_machine(request_.program.launcher);
  std::optional<program::Runner> runner_;
  /// The parsed builds, by name. A name usually omits the compiler's folder, so it cannot be parsed
  /// again.
  std::map<std::string, Build> named_;
  std::map<std::string, Run> first_runs_;
};

}  // namespace

std::unique_ptr<CheckedSubject> program_subject(ProgramRequest request, const fs::path& scratch,
                                                InputScanner& scanner) {
  return std::make_unique<ProgramSubject>(std::move(request), scratch, scanner);
}

}  // namespace fpmatrix::check
