// The part of ProgramExperiments that makes many trials fast. They run in parallel, stop as soon as
// their answer is known, and are cached on disk for later commands.
#include "driver/experiment/program/program_experiments.hpp"
#include "driver/toolchain/machine.hpp"
#include "support/digest.hpp"
#include "support/parallel.hpp"
#include "support/resources.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::experiment {
namespace {

using program::OutputPlace;
using program::Run;

/// Stopping a shorter run saves less than watching its output costs.
constexpr double shortest_run_to_stop = 0.25;

}  // namespace

/// Checks whether runs can be line-buffered, since a program that writes to a pipe buffers its
/// output. Line buffering could reorder the lines, so it is tried on A first. Returns true if that
/// run can replace A's usual repeat runs.
bool ProgramExperiments::try_line_buffering() {
  constexpr std::size_t most_lines_unbuffered = 10'000;
  if (!takes_shortcuts || one_hangs_ || slowest_run_.seconds < shortest_run_to_stop ||
      comparison_->lines()[0].size() > most_lines_unbuffered || has_launcher() ||
      !find_program("stdbuf") || built(a()).executable == built(b()).executable) {
    return false;
  }
  const Strings launcher{"env", "GFORTRAN_UNBUFFERED_PRECONNECTED=y", "stdbuf", "-oL"};
  Run run = runner_.run(built(a()).executable, limits_for(a()), {launcher});
  Places moved = program::places_of(comparison_->changes(run));
  if (!is_known_noise(moved)) return false;
  line_buffering_ = launcher;
  moved_.merge(moved);
  moved_runs_.push_back(std::move(run));
  // Such programs may repeat their output once by luck, so they need the usual repeats.
  return !traits_.uses_threads && !traits_.reads_whole_seconds;
}

program::RunOptions ProgramExperiments::options_for(const Trial& trial) const {
  program::RunOptions options{.environment = trial.environment};
  // Lines are paired by their position, which holds only if their number is steady.
  const OutputPlace line_count{0, 0, OutputPlace::line_count};
  if (!takes_shortcuts || trial.needed_line == Trial::whole_run || one_hangs_ ||
      slowest_run_.seconds < shortest_run_to_stop || without_noise({{line_count}}).empty()) {
    return options;
  }
  options.launcher = line_buffering_;
  options.stops_at_line = [this, needed = trial.needed_line, number = 0, index = std::size_t{0},
                           differs = false](std::string_view line) mutable {
    differs = differs || !without_noise(comparison_->next_line_changes(line, index)).empty();
    return ++number >= needed && differs;
  };
  return options;
}

std::string ProgramExperiments::run_key(const fs::path& executable, const Trial& trial) const {
  // Executables and the files that set switches are named by their content.
  Digest digest;
  digest.add(inputs_digest_).add(executable.filename().string());
  digest.add(std::to_string(trial.needed_line));
  for (const auto& [name, value] : trial.environment) digest.add(name).add(value);
  return digest.hex();
}

Run ProgramExperiments::saved_or_run(const fs::path& executable, const Trial& trial) {
  const std::string key = run_key(executable, trial);
  if (std::optional<Run> run = trial.is_saved ? saved_.find(key) : std::nullopt) {
    ++runs_reused_;
    return *run;
  }
  Run run = runner_.run(executable, limits_for(trial.recipe), options_for(trial));
  ++runs_made_;
  // A failure may be the machine's fault, so it is cached only if A or B fails in the same way.
  // Copies of large files do not outlive this process, so a run that has them is not cached.
  if (run.kept_files.empty() &&
      (run.succeeded || run.stopped_early || run.ending == slowest_run_.ending))
    saved_.save(key, run);
  return run;
}

/// Opens the cache of runs. A program may read any file, so the cache is kept only if A and B still
/// print what they did.
void ProgramExperiments::open_saved_runs() {
  Digest inputs;
  inputs.add(digest_of_file_dates({"variants"})).add(runner_.inputs_digest());
  inputs.add(comparison_options_.ignore).add(fmt::to_string(comparison_options_.tolerance));
  inputs_digest_ = inputs.add(toolchain::probe_machine(program().launcher).identity()).hex();
  Places moved;
  for (const char* name : {"a", "b"}) {
    const std::optional<Run> earlier = saved_.find(name);
    if (!earlier) continue;
    const Changes& today = observe(*name == 'a' ? a() : b(), nullptr)->changes;
    moved.merge(program::disagreements(today, comparison_->changes(*earlier)));
  }
  if (takes_shortcuts && is_known_noise(moved)) {
    moved_.merge(moved);
    noise_ = classified(moved_);
  } else {
    saved_.clear();
  }
  saved_.save("a", run_of(a()));
  saved_.save("b", run_of(b()));
}

int ProgramExperiments::parallel_runs() const {
  const double threads =
      std::max(1.0, std::round(slowest_run_.cpu_seconds / std::max(slowest_run_.seconds, 0.01)));
  return std::max(1, static_cast<int>(jobs() / threads));
}

std::vector<TrialResult> ProgramExperiments::try_all(const std::vector<Trial>& trials) {
  std::vector<Recipe> recipes;
  recipes.reserve(trials.size());
  for (const Trial& trial : trials) recipes.push_back(trial.recipe);
  const std::vector<program::Built> builds = build_all(recipes);
  const auto is_plain = [&](std::size_t i) { return trials[i].environment.empty(); };
  std::vector<std::size_t> fresh;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    if (builds[i].ok() && !(is_plain(i) && observed_.contains(builds[i].executable))) {
      fresh.push_back(i);
    }
  }
  std::map<std::size_t, Observed> seen;
  for (const std::size_t i : fresh) seen[i];
  const auto run = [&](std::size_t i) {
    seen.at(i) = compared(saved_or_run(builds[i].executable, trials[i]));
  };
  parallel_for(fresh.size(), parallel_runs(), [&](std::size_t k) { run(fresh[k]); });
  std::vector<TrialResult> results(trials.size());
  for (std::size_t i = 0; i < trials.size(); ++i) {
    if (!builds[i].ok()) continue;
    const Observed& observation = seen.contains(i) ? seen[i] : observed_.at(builds[i].executable);
    // Parallel runs can fail for lack of memory, above all on a GPU, so retry a new failure alone.
    const bool fails_anew = !observation->run.succeeded && !observation->run.stopped_early &&
                            observation->run.ending != run_of(a()).ending &&
                            observation->run.ending != run_of(b()).ending;
    if (fails_anew && seen.contains(i) && fresh.size() > 1) run(i);
    results[i] = {without_noise(observation->changes), observation->run.crashed};
    if (is_plain(i) && !observation->run.stopped_early) {
      observed_.try_emplace(builds[i].executable, observation);
    }
  }
  return results;
}

bool ProgramExperiments::restores(const Recipe& recipe, const Recipe* next) {
  build_with_guess(recipe, next);
  return try_all({{.recipe = recipe, .needed_line = 0}}).front().changes == Changes();
}

}  // namespace fpmatrix::experiment
