#include "driver/attribute/likely_experiments.hpp"

#include <fmt/format.h>

#include "driver/attribute/findings.hpp"

namespace fpmatrix::attribute {
namespace {

struct LikelyExperiments {
  const CaseObservations& subject;
  std::set<std::pair<Configuration, bool>> visited;
  std::set<Configuration> wanted;

  /// Undoes choices as attribute_case does: only the last one, or with `all_parts` each in turn.
  void visit(const Configuration& from, bool all_parts) {
    if (!visited.emplace(from, all_parts).second || subject.out_of_reach.contains(from)) return;
    const Observation* seen = subject.find(from);
    if (seen == nullptr) wanted.insert(from);
    if (seen == nullptr || has_baselines_bits(*seen)) return;
    const std::vector<plan::Axis>& axes = from.axis_set().axes;
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
      if (!subject.is_choice(from, *axis) || from.is_implied(*axis)) continue;
      const Configuration next = from.with(*axis, subject.neutral(from, *axis));
      visit(next, all_parts);
      const Observation* beyond = subject.find(next);
      const bool is_dead_end = beyond != nullptr && !beyond->code && beyond->result.empty();
      if (!all_parts && !is_dead_end) return;
    }
    if (all_parts && &from.axis_set() == &subject.baseline.axis_set()) {
      visit(from.with(subject.baseline.compiler()), true);
    }
  }

  [[nodiscard]] bool has_baselines_bits(const Observation& seen) const {
    return !seen.result.empty() && seen.result == subject.seen.at(subject.baseline).result;
  }
};

}  // namespace

std::set<Configuration> likely_experiments(const CaseObservations& subject,
                                           const std::vector<Configuration>& variants,
                                           int most_choices) {
  LikelyExperiments forecast{subject};
  for (const Configuration& variant : variants) {
    const std::vector<plan::Axis>& axes = variant.axis_set().axes;
    const auto choices = std::count_if(axes.begin(), axes.end(), [&](const plan::Axis& axis) {
      return !axis.undo_only && subject.is_choice(variant, axis);
    });
    forecast.visit(variant, choices <= most_choices);
  }
  return forecast.wanted;
}

std::set<Configuration> likely_experiments_from_code(const CaseObservations& subject,
                                                     const std::vector<Configuration>& variants,
                                                     int most_choices) {
  CaseObservations from_code = subject;
  for (auto& [configuration, seen] : from_code.seen) {
    if (!seen.code) continue;
    seen.result = fmt::format("{} {} {}", seen.code->signature(),
                              join(configuration.flags().link, " "), seen.math_library);
  }
  const Attribution attribution = attribute_case(from_code, variants);
  if (!attribution.wanted.empty()) return attribution.wanted;
  // Other arithmetic can give the same bits, so the true causes may be parts of these.
  std::vector<Configuration> causes;
  for (const Finding& finding : attribution.findings) {
    causes.push_back(finding.causes.front().configuration);
  }
  return likely_experiments(subject, causes, most_choices);
}

}  // namespace fpmatrix::attribute
