#include "driver/attribute/effects.hpp"

namespace fpmatrix::attribute {
namespace {

/// Calls visit(variant, axis, partner) for each choice of each variant.
/// The partner is the variant without the choice, or null if that is not among them.
template <class Visit>
void for_each_choice(const std::vector<Configuration>& variants, Visit visit) {
  const std::set<Configuration> planned(variants.begin(), variants.end());
  for (const Configuration& variant : variants) {
    for (const plan::Axis& axis : variant.axis_set().axes) {
      if (variant.is_default(axis) || variant.is_implied(axis)) continue;
      const auto partner = planned.find(variant.without(axis));
      visit(variant, axis, partner == planned.end() ? nullptr : &*partner);
    }
  }
}

}  // namespace

std::vector<Effect> measure_effects(const CaseObservations& subject,
                                    const std::vector<Configuration>& variants) {
  std::map<std::pair<std::string, std::string>, Effect> effects;
  for_each_choice(variants, [&](const Configuration& variant, const plan::Axis& axis,
                                const Configuration* partner) {
    const std::pair key{variant.compiler().id, axis.name + "=" + variant.value(axis)};
    Effect& effect = effects.try_emplace(key, Effect{key.first, key.second}).first->second;
    if (partner == nullptr) return;
    const Observation& with = subject.seen.at(variant);
    const Observation& without = subject.seen.at(*partner);
    if (with.result.empty() || without.result.empty()) return;
    ++effect.pairs;
    if (with.result != without.result) ++effect.bits_changed;
  });
  std::vector<Effect> all;
  all.reserve(effects.size());
  for (const auto& [key, effect] : effects) all.push_back(effect);
  return all;
}

std::vector<Experiment> static_findings(const CaseObservations& subject,
                                        const std::vector<Configuration>& variants) {
  std::vector<Experiment> found;
  std::set<std::pair<std::string, std::string>> named;
  for_each_choice(variants, [&](const Configuration& variant, const plan::Axis& axis,
                                const Configuration* partner) {
    const Observation& with = subject.seen.at(variant);
    if (partner == nullptr || !with.result.empty() || !with.code ||
        !subject.seen.at(*partner).code ||
        (!axis.needs.empty() && !subject.uses.contains(axis.needs))) {
      return;
    }
    Experiment experiment = examine(subject, variant, *partner, &axis);
    // There are no results to check against, so a side effect or merely rewritten arithmetic is not
    // enough evidence.
    const auto is_direct = [&](const std::string& mechanism) {
      return !is_circumstantial(mechanism) &&
             (contains(axis.mechanisms, mechanism) || variant.chosen(axis).umbrella);
    };
    if (!experiment.mechanisms.empty() && is_direct(experiment.mechanisms.front()) &&
        named.emplace(variant.compiler().id, experiment.choice()).second) {
      found.push_back(std::move(experiment));
    }
  });
  return found;
}

}  // namespace fpmatrix::attribute
