#include "driver/attribute/variant_choices.hpp"

namespace fpmatrix::attribute {

bool has_baseline_compiler(const CaseObservations& subject, const Configuration& variant) {
  return &variant.compiler() == &subject.baseline.compiler();
}

bool is_counted(const CaseObservations& subject, const Configuration& variant,
                const plan::Axis& axis) {
  return !axis.undo_only && subject.is_choice(variant, axis);
}

int count_choices(const CaseObservations& subject, const Configuration& variant) {
  int count = has_baseline_compiler(subject, variant) ? 0 : 1;
  for (const plan::Axis& axis : variant.axis_set().axes)
    count += is_counted(subject, variant, axis) ? 1 : 0;
  return count;
}

Strings choices_of(const CaseObservations& subject, const Configuration& variant) {
  Strings names;
  if (!has_baseline_compiler(subject, variant))
    names.push_back("compiler=" + variant.compiler().id);
  for (const plan::Axis& axis : variant.axis_set().axes) {
    if (!is_counted(subject, variant, axis) || variant.is_implied(axis)) continue;
    names.push_back(axis.name + "=" + variant.value(axis));
  }
  return names;
}

bool is_part_of(const CaseObservations& subject, const Configuration& part,
                const Configuration& whole) {
  if (&part.axis_set() != &whole.axis_set() ||
      (&part.compiler() != &whole.compiler() && !has_baseline_compiler(subject, part))) {
    return false;
  }
  const std::vector<plan::Axis>& axes = part.axis_set().axes;
  return std::all_of(axes.begin(), axes.end(), [&](const plan::Axis& axis) {
    return part.value(axis) == whole.value(axis) || !is_counted(subject, part, axis) ||
           (axis.ordered && &part.chosen(axis) < &whole.chosen(axis));
  });
}

std::vector<Configuration> simplest_first(const CaseObservations& subject,
                                          std::vector<Configuration> variants) {
  std::map<Configuration, std::pair<int, std::size_t>> weights;
  for (const Configuration& variant : variants) {
    auto& [choices, ranks] = weights[variant] = {count_choices(subject, variant), 0};
    for (const plan::Axis& axis : variant.axis_set().axes) ranks += axis.rank(variant.value(axis));
  }
  std::stable_sort(variants.begin(), variants.end(),
                   [&](const auto& a, const auto& b) { return weights.at(a) < weights.at(b); });
  return variants;
}

}  // namespace fpmatrix::attribute
