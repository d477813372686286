#include "driver/plan/configuration.hpp"

#include "support/error.hpp"

namespace fpmatrix::plan {

Configuration::Configuration(const AxisSet& axes, const toolchain::Compiler& compiler,
                             const AxisChoices& chosen)
    : axes_(&axes), compiler_(&compiler), ranks_(axes.axes.size()) {
  const auto set = [&](const AxisChoices& choices) {
    for (const auto& [name, value] : choices) {
      const Axis* axis = axes.find(name);
      if (axis == nullptr) throw Error("{} has no axis '{}'", compiler.id, name);
      ranks_[index(*axis)] = axis->rank(value);
    }
  };
  set(chosen);
  // A value implies values of earlier axes only, so one pass backwards settles them all.
  for (auto axis = axes.axes.rbegin(); axis != axes.axes.rend(); ++axis)
    set(spelling(*axis).implies);
}

const AxisValue& Configuration::chosen(const Axis& axis) const {
  return axis.values[ranks_[index(axis)]];
}

const Spelling& Configuration::spelling(const Axis& axis) const {
  const std::vector<Spelling>& spellings = chosen(axis).spellings;
  return *std::find_if(spellings.begin(), spellings.end(), [&](const Spelling& candidate) {
    return (candidate.family.empty() || candidate.family == compiler_->family ||
            contains(compiler_->traits().lineage, candidate.family)) &&
           std::all_of(candidate.when.begin(), candidate.when.end(), [&](const auto& condition) {
             return value(*axes_->find(condition.first)) == condition.second;
           });
  });
}

bool Configuration::implies(const Axis& cause, const Axis& effect) const {
  return !is_default(cause) && spelling(cause).implies.contains(effect.name);
}

bool Configuration::is_implied(const Axis& axis) const {
  return std::any_of(axes_->axes.begin(), axes_->axes.end(),
                     [&](const Axis& cause) { return implies(cause, axis); });
}

bool Configuration::is_covered(const Axis& axis) const {
  return std::any_of(axes_->axes.begin(), axes_->axes.end(), [&](const Axis& cause) {
    return chosen(cause).umbrella && implies(cause, axis);
  });
}

AxisChoices Configuration::all_values() const {
  AxisChoices values;
  for (const Axis& axis : axes_->axes) values[axis.name] = value(axis);
  return values;
}

AxisChoices Configuration::choices() const {
  AxisChoices values;
  for (const Axis& axis : axes_->axes) {
    if (!is_default(axis) && !is_implied(axis)) values[axis.name] = value(axis);
  }
  return values;
}

std::string Configuration::id() const {
  std::string text = compiler_->id;
  for (const Axis& axis : axes_->axes) {
    if (!is_default(axis) && !is_implied(axis)) text += "," + axis.name + "=" + value(axis);
  }
  return text;
}

Flags Configuration::flags() const {
  Flags flags;
  for (const Axis& axis : axes_->axes) {
    if (is_covered(axis)) continue;
    append(flags.compile, spelling(axis).compile);
    append(flags.link, spelling(axis).link);
  }
  return flags;
}

Configuration Configuration::with(const Axis& axis, const std::string& value) const {
  Configuration changed = *this;
  changed.ranks_[index(axis)] = axis.rank(value);
  return changed;
}

Configuration Configuration::with(const toolchain::Compiler& compiler) const {
  return {*axes_, compiler, choices()};
}

Configuration Configuration::without(const Axis& axis) const {
  AxisChoices rest = choices();
  rest.erase(axis.name);
  return {*axes_, *compiler_, rest};
}

}  // namespace fpmatrix::plan
