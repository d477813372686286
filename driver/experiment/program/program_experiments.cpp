#include "driver/experiment/program/program_experiments.hpp"

#include "driver/experiment/runs/loaded_code.hpp"
#include "driver/subject/program/device_code.hpp"
#include "driver/subject/program/drivers.hpp"
#include "driver/toolchain/machine.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"
#include "support/shortcuts.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::experiment {
namespace {

using program::Limits;
using program::Run;

constexpr std::size_t outputs_in_full = 20;

Places first_few(const Places& places) {
  return {places.begin(), std::next(places.begin(), static_cast<std::ptrdiff_t>(
                                                        std::min(places.size(), outputs_in_full)))};
}

void refuse_if_nothing_to_compare(const Run& a, const Run& b, const program::Program& program) {
  if (!a.finished && !b.finished) {
    if (!a.timed_out && !b.timed_out) {
      throw Error("both builds wrote past the limit of {} MiB of output or {} MiB in one file",
                  program::output_limit >> 20, program::file_limit >> 20);
    }
    throw Error(
        "neither build finished within {} s; --timeout sets the limit",
        program.timeout_seconds > 0 ? program.timeout_seconds : program::default_timeout_seconds);
  }
  const bool silent = std::all_of(a.streams.begin(), a.streams.end(), [](const std::string& text) {
    return text.find_first_of("0123456789") == std::string::npos;
  });
  if (!a.succeeded && a.has_same_output(b) && silent) {
    throw Error(
        "both {} fail alike ({}) and print no number. Arguments go after --, and input "
        "comes from --stdin.\n{}",
        program.sources.empty() ? "commands" : "builds", a.ending,
        trim((a.streams[0] + a.errors).substr(0, 2000)));
  }
  const auto did_not_start = [](const Run& run) {
    return contains(Strings{"exit status 126", "exit status 127"}, run.ending);
  };
  for (const Run* side : {&a, &b}) {
    if (program.sources.empty() ? did_not_start(*side) : did_not_start(a) && did_not_start(b))
      throw Error("the command of {} does not start: {}", side == &a ? 'A' : 'B',
                  side->last_words());
  }
  for (std::size_t i = 0; i < program.output_files.size(); ++i) {
    if (a.streams[i + 1] == program::unwritten_file && b.streams[i + 1] == a.streams[i + 1]) {
      throw Error("neither build wrote the output file {}", program.output_files[i]);
    }
  }
}

}  // namespace

ProgramExperiments::ProgramExperiments(const ProgramPair& pair, const fs::path& scratch)
    : ProgramBuilds(pair.program, pair.a, pair.b, scratch, pair.jobs),
      comparison_options_(pair.comparison_options),
      runner_(pair.program, scratch / "runs"),
      saved_(pair.saved_runs) {
  progress_.begin_stage(pair.prebuilt_a ? "running the program" : "building A and B");
  const double cpu_before = cpu_seconds_used();
  if (pair.prebuilt_a) adopt(a(), *pair.prebuilt_a);
  const std::array<program::Built, 2> sides = build_sides();
  std::string binaries;
  for (const program::Built& side : sides) {
    for (const fs::path& binary : side.binaries) binaries += read_file(binary);
  }
  traits_ = program::traits_of(binaries);
  // A command or a launcher may do anything.
  const bool has_ranks = has_text(binaries, "MPI_Init") || has_text(binaries, "mpi_init");
  traits_.uses_threads |= !has_sources() || has_ranks;
  traits_.reads_clock |= program::Runnable::read(sides[0].executable).executable.empty();
  round_seconds_ = (cpu_seconds_used() - cpu_before) / 2;
  progress_.begin_stage("running A and B");
  auto [run_a, run_b] = first_runs({sides[0].executable, sides[1].executable});
  started_ = std::time(nullptr);
  refuse_if_nothing_to_compare(run_a, run_b, program());
  one_hangs_ = !run_a.finished || !run_b.finished;
  const bool b_sets_pace = run_b.finished && (one_hangs_ || run_b.cpu_seconds > run_a.cpu_seconds);
  slowest_run_ = b_sets_pace ? run_b : run_a;
  comparison_.emplace(run_a, program().output_files, comparison_options_);
  observed_[sides[0].executable] = compared(std::move(run_a));
  observed_.try_emplace(sides[1].executable, compared(std::move(run_b)));
  round_seconds_ += slowest_run_.cpu_seconds;
  find_echoed_settings();
  find_more_noise(true);
  find_clock_effects();
  if (changes(b())->empty()) require_rebuilt_code_to_run(*this);
  if (!pair.saved_runs.empty()) open_saved_runs();
}

std::array<Run, 2> ProgramExperiments::first_runs(const std::array<fs::path, 2>& executables) {
  const double timeout = program().timeout_seconds;
  std::array<Run, 2> runs;
  const auto run_both = [&](const Limits& limits) {
    parallel_for(2, jobs(),
                 [&](std::size_t side) { runs[side] = runner_.run(executables[side], limits); });
  };
  constexpr double short_try = 2;
  run_both(timeout > 0 ? Limits{timeout} : Limits{.cpu_seconds = short_try});
  if (timeout > 0) return runs;
  const auto cut_short = [](const Run& run) {
    return run.timed_out && run.seconds < program::default_timeout_seconds;
  };
  if (cut_short(runs[0]) && cut_short(runs[1])) {
    run_both({});
    return runs;
  }
  for (const int side : {0, 1}) {
    // A is often unoptimised, and the other side may have had its whole loop folded away.
    const Limits limits = program::limits_from(runs[1 - side], 100, side == 0 ? 10 : 0);
    if (cut_short(runs[side]) && limits.cpu_seconds > short_try) {
      runs[side] = runner_.run(executables[side], limits);
    }
  }
  return runs;
}

Limits ProgramExperiments::limits_for(const Recipe& recipe) const {
  // A pinned line makes function calls, and can be far slower.
  const double slack = recipe.overlay.id.empty() && one_hangs_ ? 30 : 200;
  return program::limits_from(slowest_run_, slack, one_hangs_ ? 0.4 : 5);
}

const ProgramExperiments::ObservedRun* ProgramExperiments::observe(const Recipe& recipe,
                                                                   const Recipe* next) {
  const program::Built result = build_with_guess(recipe, next);
  if (!result.ok()) return nullptr;
  if (!observed_.contains(result.executable))
    observed_.emplace(result.executable, compared(saved_or_run(result.executable, {recipe})));
  return observed_.at(result.executable).get();
}

ProgramExperiments::Observed ProgramExperiments::compared(Run run) const {
  constexpr std::size_t least_bytes_shared = 1 << 20;
  if (run.output_bytes() >= least_bytes_shared) {
    for (const auto& [executable, known] : observed_) {
      if (known->run.has_same_output(run)) return known;
    }
  }
  Changes changes = comparison_->changes(run);
  changes.shrink_to_fit();
  return std::make_shared<ObservedRun>(ObservedRun{std::move(run), std::move(changes)});
}

void ProgramExperiments::observe_all(const std::vector<Recipe>& recipes) {
  progress_.begin_stage("");
  std::vector<fs::path> fresh;
  for (const program::Built& result : build_all(recipes, "matrix")) {
    if (result.ok() && !observed_.contains(result.executable) &&
        !contains(fresh, result.executable)) {
      fresh.push_back(result.executable);
    }
  }
  const Limits limits = program().timeout_seconds > 0 ? Limits{program().timeout_seconds}
                                                      : program::limits_from(slowest_run_, 100, 2);
  Progress running("running", fresh.size());
  std::vector<Observed> seen(fresh.size());
  parallel_for(fresh.size(), jobs(), [&](std::size_t i) {
    seen[i] = compared(runner_.run(fresh[i], limits));
    running.advance();
  });
  for (std::size_t i = 0; i < fresh.size(); ++i) observed_.emplace(fresh[i], seen[i]);
}

std::optional<Changes> ProgramExperiments::changes(const Recipe& recipe, const Recipe* next) {
  const ObservedRun* observation = observe(recipe, next);
  if (observation == nullptr) return std::nullopt;
  return without_noise(observation->changes);
}

bool ProgramExperiments::agree(const Recipe& one, const Recipe& other, const Places* places) {
  build_all({one, other});
  const auto first = changes(one);
  const auto second = changes(other);
  if (!first || !second) return false;
  const Places apart = program::disagreements(*first, *second);
  // A run that was stopped has no output to compare, so it differs whatever `places` holds.
  return std::none_of(apart.begin(), apart.end(), [&](const program::OutputPlace& place) {
    return places == nullptr || places->contains(place) || place == program::OutputPlace{};
  });
}

const Run& ProgramExperiments::run_of(const Recipe& recipe) {
  return observe(recipe, nullptr)->run;
}

Run ProgramExperiments::run_slowly(const Recipe& recipe, const Strings& launcher) {
  return runner_.run(built(recipe).executable, program::limits_from(slowest_run_, 200, 10),
                     {launcher});
}

Outputs ProgramExperiments::describe(const Recipe& recipe, const Places& places) {
  const ObservedRun& seen = *observe(recipe, nullptr);
  Outputs outputs{comparison_->describe(seen.run, first_few(places)), places.size()};
  Changes worst = program::worst_first(program::only_at(seen.changes, places));
  worst.resize(std::min(worst.size(), outputs_in_full));
  const auto described = comparison_->describe(seen.run, program::places_of(worst));
  for (const program::Change& change : worst) {
    std::copy_if(described.begin(), described.end(), std::back_inserter(outputs.worst),
                 [&](const program::OutputDifference& one) { return one.place == change.place; });
  }
  return outputs;
}

Outputs ProgramExperiments::describe_noise(const Places& places) {
  Outputs outputs = describe(b(), places);
  outputs.worst.clear();
  for (const Run& run : moved_runs_) {
    const auto again = comparison_->describe(run, first_few(places));
    for (std::size_t i = 0; i < again.size(); ++i) {
      if (outputs.first[i].reference == outputs.first[i].other) outputs.first[i] = again[i];
    }
  }
  return outputs;
}

}  // namespace fpmatrix::experiment
