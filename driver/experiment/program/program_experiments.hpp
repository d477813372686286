#pragma once

#include <ctime>
#include <map>
#include <optional>

#include "driver/experiment/program/program_builds.hpp"
#include "driver/experiment/saved_runs.hpp"
#include "driver/experiment/search_progress.hpp"
#include "driver/subject/program/noise.hpp"
#include "driver/subject/program/runner.hpp"

namespace fpmatrix::experiment {

using program::Changes;
using program::Outputs;
using program::Places;

/// Two builds of one program, and how their outputs are compared.
struct ProgramPair {
  program::Program program;
  Recipe a;
  Recipe b;
  program::ComparisonOptions comparison_options;
  int jobs = 1;
  fs::path saved_runs;                       ///< If not empty, runs are cached there.
  std::optional<program::Built> prebuilt_a;  ///< If set, A is not built again.
};

/// One run of a recipe, which answers one question of the search.
struct Trial {
  static constexpr int whole_run = -1;

  Recipe recipe;
  std::map<std::string, std::string> environment;  ///< Sets the program's switches.
  /// A long run may be stopped once it differs from A's and has printed this line of stdout.
  int needed_line = whole_run;
  bool is_saved = true;  ///< False if the run must not be read from the cache.
};

struct TrialResult {
  std::optional<Changes> changes;  ///< As from changes(), but only as far as the run went.
  bool crashed = false;
};

/// Returns a trial for each set of parts. In that trial those parts compute as in the loose build,
/// and all others as in the strict one. A part is a file, a function, a line or an instruction.
using Mixtures = std::function<std::vector<Trial>(const std::vector<Subset>& loose_parts)>;

/// Runs the experiments of one explanation: it builds a recipe, runs it, and reports how its output
/// differs from A's. Builds and runs are cached, and runs are repeated only to look for noise.
class ProgramExperiments : public ProgramBuilds {
 public:
  /// Builds and runs A and B. Throws Error if there is nothing to compare.
  ProgramExperiments(const ProgramPair& pair, const fs::path& scratch);

  /// Builds and runs the recipes in parallel, so that later calls find them in the cache.
  void observe_all(const std::vector<Recipe>& recipes);
  /// Returns how the recipe's output differs from A's, leaving out noise and what is set aside.
  /// Returns nothing if it does not build. `next` is built too if a core is idle.
  std::optional<Changes> changes(const Recipe& recipe, const Recipe* next = nullptr);
  /// Works like changes(), for a run that was made with run().
  [[nodiscard]] Changes changes_of(const program::Run& run) const {
    return without_noise(comparison_->changes(run));
  }
  /// Returns whether both recipes build and print the same, everywhere or only at `places`.
  bool agree(const Recipe& one, const Recipe& other, const Places* places = nullptr);
  /// Returns whether the recipe builds and prints what A prints. A long run is stopped at its first
  /// difference.
  bool restores(const Recipe& recipe, const Recipe* next = nullptr);
  /// Builds and runs the trials in parallel.
  std::vector<TrialResult> try_all(const std::vector<Trial>& trials);
  /// Returns how many runs can go on at once without competing for cores.
  [[nodiscard]] int parallel_runs() const;
  /// Returns the recipe's run. The recipe must build.
  const program::Run& run_of(const Recipe& recipe);
  /// Runs the recipe without the cache, and with a timeout long enough for a sanitizer or a slow
  /// launcher.
  program::Run run_slowly(const Recipe& recipe, const Strings& launcher = {});

  /// Runs an executable of the program without the cache. It is thread-safe.
  program::Run run(const fs::path& executable, const program::Limits& limits,
                   const program::RunOptions& options) {
    return runner_.run(executable, limits, options);
  }
  /// Returns the slower of the runs of A and B that finished.
  [[nodiscard]] const program::Run& slowest_run() const { return slowest_run_; }
  [[nodiscard]] const program::ComparisonOptions& comparison_options() const {
    return comparison_options_;
  }

  /// Runs the recipe again, one or more times, and returns the outputs that move between runs.
  Places moving_outputs(const Recipe& recipe);
  /// Runs A and B again. Returns true if more outputs turn out to be noise.
  bool find_more_noise(bool is_first = false);
  [[nodiscard]] const program::Noise& noise() const { return noise_; }
  [[nodiscard]] bool uses_threads() const { return traits_.uses_threads; }
  [[nodiscard]] bool reads_clock() const { return traits_.reads_clock; }
  /// Makes changes() ignore these outputs. They replace those of any earlier call.
  void set_aside(Places places) { aside_ = std::move(places); }

  [[nodiscard]] Outputs describe(const Recipe& recipe, const Places& places);
  /// Works like describe(), but shows values from a run in which the outputs moved.
  [[nodiscard]] Outputs describe_noise(const Places& places);
  [[nodiscard]] const program::Comparison& comparison() const { return *comparison_; }

  /// Returns the processor time of one build and one run. It is less if the builds were cached.
  [[nodiscard]] double round_seconds() const { return round_seconds_; }
  /// Returns whether a run takes over a second, and more than half as long as a build.
  [[nodiscard]] bool runs_slowly() const {
    return slowest_run_.cpu_seconds > std::max(1.0, round_seconds_ / 3);
  }
  [[nodiscard]] int runs_made() const { return runs_made_; }
  [[nodiscard]] int runs_reused() const { return runs_reused_; }
  SearchProgress& progress() { return progress_; }

 private:
  struct ObservedRun {
    program::Run run;
    Changes changes;
  };
  using Observed = std::shared_ptr<const ObservedRun>;

  /// Compares the run with A's. Large runs with the same output share one result.
  [[nodiscard]] Observed compared(program::Run run) const;
  std::array<program::Run, 2> first_runs(const std::array<fs::path, 2>& executables);
  [[nodiscard]] program::Limits limits_for(const Recipe& recipe) const;
  const ObservedRun* observe(const Recipe& recipe, const Recipe* next);
  [[nodiscard]] Changes without_noise(const Changes& changes) const;
  [[nodiscard]] program::RunOptions options_for(const Trial& trial) const;
  [[nodiscard]] std::string run_key(const fs::path& executable, const Trial& trial) const;
  program::Run saved_or_run(const fs::path& executable, const Trial& trial);
  [[nodiscard]] bool is_known_noise(const Places& moved) const;
  [[nodiscard]] program::Noise classified(const Places& moved) const;
  void note_timed_extra_lines(const program::Run& first, const program::Run& second,
                              const Places& apart);
  void find_clock_effects();
  void find_echoed_settings();
  bool try_line_buffering();
  void open_saved_runs();

  program::ComparisonOptions comparison_options_;
  program::Runner runner_;
  std::optional<program::Comparison> comparison_;
  std::map<fs::path, Observed> observed_;  ///< By executable.
  program::Run slowest_run_;               ///< The slower of A and B that finished.
  bool one_hangs_ = false;
  program::ProgramTraits traits_;
  std::time_t started_ = 0;
  Places moved_;
  Places echoed_;  ///< The outputs that only repeat each side's number of threads or ranks.
  std::vector<program::Run> moved_runs_;
  std::map<program::OutputPlace, bool> are_extra_lines_timed_;
  program::Noise noise_;
  program::ClockEffects clock_;
  Places aside_;
  Strings line_buffering_;  ///< A launcher that makes stdout line-buffered, if one works.
  SavedRuns saved_;
  std::string inputs_digest_;
  double round_seconds_ = 0;
  std::atomic<int> runs_made_{0};
  std::atomic<int> runs_reused_{0};
  SearchProgress progress_{"explain"};
};

}  // namespace fpmatrix::experiment
