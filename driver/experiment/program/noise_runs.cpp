// The part of ProgramExperiments that finds noise: output that moves between runs of one build.
#include <thread>

#include "driver/experiment/program/program_experiments.hpp"
#include "driver/subject/program/scripted_clock.hpp"
#include "support/parallel.hpp"

namespace fpmatrix::experiment {

using program::Run;

Changes ProgramExperiments::without_noise(const Changes& changes) const {
  Changes kept = changes;
  for (const Places* places : {&noise_.incidental, &noise_.results, &aside_}) {
    kept = program::except_at(std::move(kept), *places);
  }
  return kept;
}

Places ProgramExperiments::moving_outputs(const Recipe& recipe) {
  const ObservedRun* first = observe(recipe, nullptr);
  if (first == nullptr || !first->run.finished) return {};
  const double most = traits_.uses_threads || !noise_.results.empty() ? 10 : 2;
  std::vector<Run> runs(static_cast<std::size_t>(
      std::clamp(0.5 / std::max({first->run.cpu_seconds, first->run.seconds, 0.001}), 1.0, most)));
  const fs::path executable = built(recipe).executable;
  // Threads race differently when they have the machine to themselves.
  parallel_for(runs.size(), traits_.uses_threads ? 1 : jobs(),
               [&](std::size_t i) { runs[i] = runner_.run(executable, limits_for(recipe)); });
  Places moved;
  for (Run& run : runs) {
    const std::size_t before = moved.size();
    const Places apart = program::disagreements(first->changes, comparison_->changes(run));
    moved.insert(apart.begin(), apart.end());
    note_timed_extra_lines(first->run, run, apart);
    if (moved.size() > before) moved_runs_.push_back(std::move(run));
  }
  return moved;
}

/// The lines that A lacks count as one output. It is incidental if, between two runs that have
/// those lines, only timings and the like move.
void ProgramExperiments::note_timed_extra_lines(const Run& first, const Run& second,
                                                const Places& apart) {
  for (const program::OutputPlace& place : apart) {
    if (place.field != program::OutputPlace::extra_lines) continue;
    const program::Comparison own(first, program().output_files, comparison_options_);
    Places results =
        program::classify_noise(own, program::places_of(own.changes(second)), {}, traits_).results;
    std::erase_if(results, [&](auto& one) { return one.stream != place.stream; });
    are_extra_lines_timed_.try_emplace(place, true).first->second &= results.empty();
  }
}

bool ProgramExperiments::find_more_noise(bool is_first) {
  if (traits_.reads_whole_seconds && std::time(nullptr) == started_) {
    std::this_thread::sleep_until(std::chrono::system_clock::from_time_t(started_ + 1) +
                                  std::chrono::milliseconds(20));
  }
  moved_.merge(moving_outputs(b()));
  if (!(is_first && try_line_buffering())) moved_.merge(moving_outputs(a()));
  const auto size = [&] { return noise_.incidental.size() + noise_.results.size(); };
  const std::size_t before = size();
  noise_ = classified(moved_);
  return size() > before;
}

/// Returns whether each of these outputs is incidental, such as a timing, or has already moved
/// between runs.
bool ProgramExperiments::is_known_noise(const Places& moved) const {
  const Places results = classified(moved).results;
  return std::all_of(results.begin(), results.end(), [&](const program::OutputPlace& place) {
    return moved_.contains(place) || clock_.moved.contains(place);
  });
}

program::Noise ProgramExperiments::classified(const Places& moved) const {
  program::Noise noise = program::classify_noise(*comparison_, moved, clock_, traits_);
  for (const auto& [place, is_timed] : are_extra_lines_timed_) {
    if (is_timed && noise.results.erase(place) > 0) noise.incidental.insert(place);
  }
  noise.incidental.insert(echoed_.begin(), echoed_.end());
  return noise;
}

void ProgramExperiments::find_echoed_settings() {
  if (a().launch == b().launch) return;
  const ObservedRun& seen = *observe(b(), nullptr);
  const auto is_set_to = [](const program::Launch& launch, const std::string& number) {
    return contains(launch.launcher, number) || contains(split(launch.command, ' '), number) ||
           std::any_of(launch.variables.begin(), launch.variables.end(),
                       [&](auto& variable) { return variable.second == number; });
  };
  Places counts = program::counts_of_workers(*comparison_, program::places_of(seen.changes));
  for (const program::OutputDifference& output : comparison_->describe(seen.run, counts)) {
    if (is_set_to(a().launch, output.reference) && is_set_to(b().launch, output.other))
      echoed_.insert(output.place);
  }
}

void ProgramExperiments::find_clock_effects() {
  // A script or a library may read the clock too. Only a long run is spared on the symbols' word.
  constexpr double longest_run_always_tried = 0.2;
  const bool may_read_clock = slowest_run_.seconds < longest_run_always_tried ||
                              traits_.reads_clock || !moved_.empty() ||
                              !program().run_command.empty() || !has_sources();
  if (one_hangs_ || !may_read_clock) return;
  const std::array executables{built(a()).executable, built(b()).executable};
  clock_ = program::find_clock_effects(
      *comparison_, moved_, observe(b(), nullptr)->changes,
      [&](int side, const program::RunOptions& options) {
        return runner_.run(executables.at(side), program::scripted_limits(slowest_run_), options);
      });
  noise_ = classified(moved_);
}

}  // namespace fpmatrix::experiment
