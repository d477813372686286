#include "driver/attribute/significance/sampler.hpp"

#include "driver/attribute/significance/allowance.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace fpmatrix::explain {
namespace {

using experiment::PerturbedBuild;

double usual_allowance(const experiment::ProgramExperiments& experiments) {
  return std::max(
      {3.0, experiments.round_seconds() / 2, 20 * experiments.slowest_run().cpu_seconds});
}

/// Returns whether a direction for each operation would leave too little time for enough runs.
bool needs_coarse_grain(const experiment::ProgramExperiments& experiments, double seconds) {
  constexpr double slowdown = 30;
  constexpr int runs = 7;
  const double start_up = experiments.gpu() != 0 ? 1 : 0.01;
  return runs * slowdown * (experiments.slowest_run().cpu_seconds - start_up) > seconds;
}

}  // namespace

RoundingSampler::RoundingSampler(experiment::ProgramExperiments& experiments,
                                 const experiment::AllDigits& outputs, bool is_b,
                                 Deadline::Time deadline, bool is_patient)
    : experiments_(experiments),
      digits_(outputs.digits()),
      seconds_left_(allowance(usual_allowance(experiments), deadline)),
      is_coarse_(needs_coarse_grain(experiments, seconds_left_)),
      build_(experiments, is_b ? experiments.whole_b() : experiments.whole_a(),
             is_coarse_ ? assembly::Grain::coarse : assembly::Grain::fine),
      noise_(outputs, is_b ? outputs.of_b() : outputs.of_a().reference()) {
  if (constexpr double runs = 200; is_patient && deadline == Deadline::Time::max())
    seconds_left_ = std::max(seconds_left_, runs * experiments.slowest_run().cpu_seconds);
  program::Limits limits = program::limits_from(experiments.slowest_run(), 100, 2);
  limits.cpu_seconds = seconds_left_ / fewest_samples;
  const program::Run check = build_.run({PerturbedBuild::unperturbed}, limits, digits_).front();
  if (check.timed_out) throw Error("{}", too_slow);
  if (outputs.changes(check) != (is_b ? outputs.changes(outputs.of_b()) : program::Changes()))
    throw Error("the rewritten program does not print what the build prints");
  limits_ = program::limits_from(check, 5, 0.5);
  seconds_left_ -= seconds_per_run_ = check.cpu_seconds;
}

void RoundingSampler::sample(const Strings& seeds, bool is_directed) {
  const double before = cpu_seconds_used();
  for (const program::Run& run : build_.run(seeds, limits_, digits_)) {
    noise_.add(run, is_directed);
    if (on_sample && !is_directed) on_sample(run);
  }
  const double spent = cpu_seconds_used() - before;
  seconds_left_ -= spent;
  seconds_per_run_ = spent / static_cast<double>(seeds.size());
}

void RoundingSampler::sample_up_to(int runs) {
  for (;;) {
    const auto affordable = static_cast<int>(seconds_left_ / std::max(seconds_per_run_, 1e-3));
    const int count = std::min({runs - runs_, std::max(affordable, fewest_samples - runs_),
                                std::max(2, experiments_.parallel_runs())});
    if (count <= 0) return;
    Strings seeds;
    while (std::ssize(seeds) < count) seeds.push_back(std::to_string(++runs_));
    sample(seeds, false);
  }
}

void RoundingSampler::sample_directed() {
  if (2 * seconds_per_run_ <= seconds_left_ && !std::exchange(has_directed_runs_, true))
    sample({"up", "down"}, true);
}

}  // namespace fpmatrix::explain
