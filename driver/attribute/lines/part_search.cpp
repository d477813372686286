#include "driver/attribute/lines/part_search.hpp"

#include <numeric>

#include "support/process.hpp"

namespace fpmatrix::explain {
namespace {

using attribute::Movement;
using attribute::Movers;
using program::OutputPlace;

Subset union_of(const std::vector<Subset>& groups, const Subset& chosen) {
  Subset parts;
  for (const std::size_t group : chosen) append(parts, groups[group]);
  std::sort(parts.begin(), parts.end());
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
  return parts;
}

/// Returns the output to rank by. It prefers a number, because only numbers have a distance.
OutputPlace worst_place(const Changes& strict, const Changes& loose, const Changes& of_b) {
  const Places apart = program::disagreements(strict, loose);
  for (const Changes* changes : {&of_b, &loose, &strict}) {
    for (const program::Change& change : program::worst_first(program::only_at(*changes, apart))) {
      if (change.relative != program::Change::not_comparable) return change.place;
    }
  }
  return apart.empty() ? OutputPlace{} : *apart.begin();
}

}  // namespace

SearchLimit::SearchLimit(const ProgramExperiments& experiments, int runs, double rounds)
    : experiments_(experiments), last_run_(experiments.runs_made() + runs) {
  constexpr double least_seconds = 5;
  last_second_ = cpu_seconds_used() + std::max(least_seconds, rounds * experiments.round_seconds());
}

bool SearchLimit::is_spent() const {
  return experiments_.runs_made() >= last_run_ && cpu_seconds_used() >= last_second_;
}

PartSearch::PartSearch(ProgramExperiments& experiments, Changes strict, const Changes& loose,
                       Mixtures mixtures)
    : experiments_(experiments),
      strict_(std::move(strict)),
      mixtures_(std::move(mixtures)),
      worst_(worst_place(strict_, loose, *experiments.changes(experiments.b()))),
      a_side_crashes_(experiments.run_of(experiments.a()).crashed ||
                      experiments.run_of(experiments.b()).crashed) {}

std::vector<Movement> PartSearch::measure(const std::vector<Subset>& mixtures,
                                          const std::vector<bool>& ranked) {
  std::vector<std::size_t> fresh;
  for (std::size_t i = 0; i < mixtures.size(); ++i) {
    if (!measured_.contains({mixtures[i], ranked[i]})) fresh.push_back(i);
  }
  std::vector<Trial> trials = mixtures_(select(mixtures, fresh));
  // A run can stop early only at a difference from A, so the strict output must be A's.
  for (std::size_t k = 0; k < trials.size() && strict_.empty(); ++k) {
    const bool is_on_stdout = worst_.stream == 0 && worst_.line > 0;
    trials[k].needed_line = !ranked[fresh[k]] ? 0 : is_on_stdout ? worst_.line : Trial::whole_run;
  }
  const std::vector<TrialResult> results = experiments_.try_all(trials);
  for (std::size_t k = 0; k < results.size(); ++k) {
    const auto& [changes, crashed] = results[k];
    has_broken_mixtures_ |= !changes || (crashed && !a_side_crashes_);
    Movement& movement = measured_[{mixtures[fresh[k]], ranked[fresh[k]]}];
    if (!changes) continue;
    movement = {*changes != strict_, program::distance_at(worst_, *changes, strict_)};
    if (ranked[fresh[k]]) {
      outputs_moved_[mixtures[fresh[k]]] = program::disagreements(*changes, strict_).size();
    }
  }
  std::vector<Movement> movements;
  for (std::size_t i = 0; i < mixtures.size(); ++i) {
    movements.push_back(measured_.at({mixtures[i], ranked[i]}));
  }
  return movements;
}

Movers PartSearch::movers(const std::vector<Subset>& groups, bool ranked,
                          const std::function<bool(const Movers&)>& go_on) {
  const auto measure_groups = [&](const std::vector<Subset>& batch) {
    std::vector<Subset> mixtures;
    std::vector<bool> needs_distance;
    for (const Subset& chosen : batch) {
      mixtures.push_back(union_of(groups, chosen));
      needs_distance.push_back(ranked && chosen.size() == 1);
    }
    return measure(mixtures, needs_distance);
  };
  experiments_.progress().count(0, groups.size());
  Movers result = attribute::find_movers(
      groups.size(), experiments_.parallel_runs(), measure_groups, [&](const Movers& so_far) {
        if (so_far.untried.size() < groups.size()) {
          experiments_.progress().count(groups.size() - so_far.untried.size(), groups.size());
        }
        return !go_on || go_on(so_far);
      });
  experiments_.progress().count(0, 0);
  return result;
}

std::optional<Subset> PartSearch::also_needed(const std::vector<Subset>& groups,
                                              const Subset& known, const SearchLimit* limit) {
  struct GiveUp {};
  Subset others = all_parts(groups.size());
  std::erase_if(others, [&](std::size_t group) { return contains(known, group); });
  const auto restores = [&](const Subset& strict_too, const Subset*) {
    if (!strict_too.empty() && limit != nullptr && limit->is_spent()) throw GiveUp{};
    Subset loose;
    std::set_difference(others.begin(), others.end(), strict_too.begin(), strict_too.end(),
                        std::back_inserter(loose));
    return loose.empty() || !measure({union_of(groups, loose)}, {false}).front().moves;
  };
  try {
    return restores({}, nullptr) ? Subset() : minimal_items(others, restores);
  } catch (const GiveUp&) {
    return std::nullopt;
  }
}

std::size_t PartSearch::outputs_moved(const Subset& group) const {
  const auto known = outputs_moved_.find(union_of({group}, {0}));
  return known == outputs_moved_.end() ? 0 : known->second;
}

std::optional<Changes> PartSearch::changes(const Subset& loose_parts) {
  return experiments_.try_all(mixtures_({loose_parts})).front().changes;
}

}  // namespace fpmatrix::explain
