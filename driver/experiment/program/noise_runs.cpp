// The part of ProgramExperiments that finds noise: output that moves between runs of one build.
#include <thread>

#include "driver/experiment/program/program_experiments.hpp"
#include "driver/subject/program/fields.hpp"
#include "driver/subject/program/scripted_clock.hpp"
#include "support/parallel.hpp"

namespace fpmatrix::experiment {

using program::Run;

Changes ProgramExperiments::without_noise(const Changes& changes) const {
  Changes kept = changes;
  for (const Places* places : {&noise_.incidental, &noise_.results, &possible_timers_, &aside_}) {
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
    moved.merge(program::disagreements(first->changes, comparison_->changes(run)));
    if (moved.size() > before) moved_runs_.push_back(std::move(run));
  }
  return moved;
}

bool ProgramExperiments::find_more_noise(bool is_first) {
  if (traits_.reads_whole_seconds && std::time(nullptr) == started_) {
    std::this_thread::sleep_until(std::chrono::system_clock::from_time_t(started_ + 1) +
                                  std::chrono::milliseconds(20));
  }
  moved_.merge(moving_outputs(b()));
  if (!(is_first && try_line_buffering())) moved_.merge(moving_outputs(a()));
  const auto size = [&] {
    Places left_out = possible_timers_;
    left_out.insert(noise_.incidental.begin(), noise_.incidental.end());
    return left_out.size() + noise_.results.size();
  };
  const std::size_t before = size();
  noise_ = classified(moved_);
  return size() > before;
}

/// Returns whether each of these outputs is incidental, such as a timing, or has already moved
/// between runs.
bool ProgramExperiments::is_known_noise(const Places& moved) const {
  const Places results = classified(moved).results;
  return std::includes(moved_.begin(), moved_.end(), results.begin(), results.end());
}

program::Noise ProgramExperiments::classified(const Places& moved) const {
  program::Noise noise = program::classify_noise(*comparison_, moved, traits_);
  for (const program::OutputPlace& place : durations_) {
    if (noise.results.erase(place) > 0) noise.incidental.insert(place);
  }
  return noise;
}

/// Runs the program under a scripted clock, and returns the outputs that this changes. Returns none
/// if the clock changed a result, as a time limit in the program would. A steady number with many
/// digits counts as a result, because a real timer that precise would have moved between runs.
Changes ProgramExperiments::scripted_changes(const fs::path& executable, int side) {
  constexpr int most_digits_of_steady_timer = 4;
  const Run run = runner_.run(executable, limits_for(a()), program::with_scripted_clock(side));
  Changes changes = program::moved_by_clock(comparison_->changes(run));
  const Changes steady = program::except_at(changes, moved_);
  for (const program::OutputDifference& one :
       comparison_->describe(run, program::places_of(steady))) {
    const bool is_number = one.place.field >= 0 && program::is_fractional(one.reference);
    if (is_number && program::needed_digits(one.reference) > most_digits_of_steady_timer) return {};
  }
  return changes;
}

void ProgramExperiments::find_timers() {
  std::array<Changes, 2> scripted;
  // The CUDA driver reads the clock too, and has time limits of its own.
  if (traits_.reads_clock && !one_hangs_ && !program().has(program::Language::cuda)) {
    const std::array executables{built(a()).executable, built(b()).executable};
    parallel_for(noise_.results.empty() ? 1 : 2, parallel_runs(), [&](std::size_t side) {
      scripted[side] = scripted_changes(executables[side], static_cast<int>(side));
    });
  }
  durations_ = program::durations_among(scripted[0], scripted[1]);
  noise_ = classified(moved_);
  // A duration with few digits can differ between A and B, yet stay the same over several runs of
  // each. A number is masked only if it moves in real runs, so run them a few more times.
  const auto a_duration_differs = [&] {
    return !program::only_at(*changes(b()), durations_).empty();
  };
  for (int more = 0; more < 3 && !runs_slowly() && a_duration_differs(); ++more) find_more_noise();
  possible_timers_ = program::possible_timers(*comparison_, traits_);
  possible_timers_.merge(program::places_of(scripted[0]));
  for (const program::Change& change : observe(b(), nullptr)->changes) {
    possible_timers_.erase(change.place);
  }
}

}  // namespace fpmatrix::experiment
