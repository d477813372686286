#include "driver/attribute/findings.hpp"

namespace fpmatrix::attribute {
namespace {

/// Beyond this many choices, a guess at the ones that matter is tried before each is left out.
constexpr int many_choices = 4;

class Investigation {
 public:
  Investigation(const Subject& subject, std::set<Configuration>& wanted)
      : subject_(subject), wanted_(wanted) {
    for (const auto& [configuration, seen] : subject.seen) {
      if (!seen.result.empty()) by_result_[seen.result].push_back(configuration);
    }
    for (auto& [result, configurations] : by_result_) sort_simplest_first(configurations);
  }

  void sort_simplest_first(std::vector<Configuration>& configurations) const {
    std::map<Configuration, Weight> weights;
    for (const Configuration& each : configurations) weights[each] = weight(each);
    std::stable_sort(configurations.begin(), configurations.end(),
                     [&](const auto& a, const auto& b) { return weights.at(a) < weights.at(b); });
  }

  /// Null while an experiment is outstanding.
  const Trail* trail(const Configuration& from) {
    auto known = trails_.find(from);
    if (known == trails_.end()) known = trails_.emplace(from, follow(from)).first;
    return known->second ? &*known->second : nullptr;
  }

  /// The simplest part of `variant` with its result and mechanisms; or nothing, until the
  /// experiments that it asks for have been made.
  std::optional<Configuration> minimise(const Configuration& variant) {
    const Trail& whole = *trail(variant);
    for (const Configuration& part : by_result_.at(result(variant))) {
      if (!is_part(part, variant)) continue;
      const Trail* own = trail(part);
      if (own == nullptr) break;
      if (own->mechanisms() != whole.mechanisms() || own->standing() != whole.standing()) continue;
      if (are_simpler_ones_tried(part, *own)) return part;
      break;
    }
    return {};
  }

  /// As minimise, but asks for nothing.
  std::optional<Configuration> minimise_if_free(const Configuration& variant) {
    const std::set<Configuration> before = wanted_;
    auto minimal = minimise(variant);
    wanted_ = before;
    // A trail that is waiting would not ask again.
    std::erase_if(trails_, [](const auto& entry) { return !entry.second; });
    return minimal;
  }

  /// Whether `part` makes only choices that `whole` makes.
  [[nodiscard]] bool is_part(const Configuration& part, const Configuration& whole) const {
    if (&part.axis_set() != &whole.axis_set() ||
        (&part.compiler() != &whole.compiler() && !has_baseline_compiler(part))) {
      return false;
    }
    const std::vector<plan::Axis>& axes = part.axis_set().axes;
    return std::all_of(axes.begin(), axes.end(), [&](const plan::Axis& axis) {
      return part.value(axis) == whole.value(axis) || !counts(part, axis) ||
             (axis.ordered && &part.chosen(axis) < &whole.chosen(axis));
    });
  }

  [[nodiscard]] Strings choices(const Configuration& configuration) const {
    Strings names;
    if (!has_baseline_compiler(configuration))
      names.push_back("compiler=" + configuration.compiler().id);
    for (const plan::Axis& axis : configuration.axis_set().axes) {
      if (!counts(configuration, axis) || configuration.is_implied(axis)) continue;
      names.push_back(axis.name + "=" + configuration.value(axis));
    }
    return names;
  }

 private:
  /// The number of choices; then how far along their axes they are, defaults before the rest.
  using Weight = std::pair<int, std::size_t>;

  [[nodiscard]] Weight weight(const Configuration& configuration) const {
    Weight total{has_baseline_compiler(configuration) ? 0 : 1, 0};
    for (const plan::Axis& axis : configuration.axis_set().axes) {
      total.first += counts(configuration, axis) ? 1 : 0;
      total.second += axis.rank(configuration.value(axis));
    }
    return total;
  }

  [[nodiscard]] bool counts(const Configuration& configuration, const plan::Axis& axis) const {
    return !axis.undo_only && subject_.is_choice(configuration, axis);
  }
  [[nodiscard]] bool has_baseline_compiler(const Configuration& configuration) const {
    return &configuration.compiler() == &subject_.baseline.compiler();
  }
  [[nodiscard]] const std::string& result(const Configuration& configuration) const {
    return subject_.seen.at(configuration).result;
  }
  [[nodiscard]] Configuration undone(const Configuration& configuration,
                                     const plan::Axis& axis) const {
    return configuration.with(axis, subject_.neutral(configuration, axis));
  }
  bool is_tried(const Configuration& configuration) {
    if (subject_.find(configuration) != nullptr) return true;
    if (!subject_.out_of_reach.contains(configuration)) wanted_.insert(configuration);
    return false;
  }

  /// Equal bits are not an equal cause, but equal bits from equal arithmetic are.
  [[nodiscard]] const Configuration* simpler_twin(const Configuration& whole) const {
    const auto& code = subject_.seen.at(whole).code;
    const int whole_weight = weight(whole).first;
    for (const Configuration& part : by_result_.at(result(whole))) {
      const auto& other = subject_.seen.at(part).code;
      if (code && other && &part.compiler() == &whole.compiler() && is_part(part, whole) &&
          weight(part).first < whole_weight &&
          (code == other || code->signature() == other->signature())) {
        return &part;
      }
    }
    return nullptr;
  }

  std::optional<Trail> through(const Configuration& from, const Configuration& next,
                               const plan::Axis* axis) {
    const Trail* rest = trail(next);
    if (rest == nullptr) return {};
    Trail whole = *rest;
    if (result(from) != result(next)) {
      whole.steps.insert(whole.steps.begin(), examine(subject_, from, next, axis));
      whole.net_mechanisms.clear();
      if (from.axis_set().replayed) whole.net_mechanisms = net_mechanisms(from, whole.mechanisms());
    }
    return whole;
  }

  /// Only the steps can tell whether it was a library or a compiler that changed the order.
  [[nodiscard]] Strings net_mechanisms(const Configuration& from, const Strings& of_steps) const {
    std::set<std::string> net;
    for (const std::string& found :
         examine(subject_, from, subject_.baseline, nullptr).mechanisms) {
      const bool regrouped = found == "summation-order" && contains(of_steps, "reassociation");
      if (regrouped) net.insert("reassociation");
      if (!regrouped || contains(of_steps, found)) net.insert(found);
    }
    return {net.begin(), net.end()};
  }

  std::optional<Trail> follow(const Configuration& from) {
    if (result(from) == result(subject_.baseline)) return Trail{{}, from};
    if (const Configuration* twin = simpler_twin(from)) return through(from, *twin, nullptr);
    bool stuck = false;
    const std::vector<plan::Axis>& axes = from.axis_set().axes;
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
      if (!subject_.is_choice(from, *axis) || from.is_implied(*axis)) continue;
      const Configuration next = undone(from, *axis);
      if (!is_tried(next)) return {};
      if (!result(next).empty()) return through(from, next, &*axis);
      stuck = true;
    }
    if (stuck) return Trail{};
    return through(from, subject_.baseline, nullptr);
  }

  /// The choices whose undoing changed the bits, with the ordered ones that they may depend on.
  [[nodiscard]] Configuration likely_core(const Configuration& whole, const Trail& own) const {
    plan::Choices kept;
    for (const plan::Axis& axis : whole.axis_set().axes) {
      const bool acted = std::any_of(own.steps.begin(), own.steps.end(),
                                     [&](const Experiment& step) { return step.axis == &axis; });
      const bool keep = acted || axis.ordered || !axis.needs.empty();
      if (keep && !axis.undo_only) kept[axis.name] = whole.value(axis);
    }
    return {whole.axis_set(), whole.compiler(), kept};
  }

  bool are_simpler_ones_tried(const Configuration& whole, const Trail& own) {
    if (weight(whole).first > many_choices && !is_tried(likely_core(whole, own))) return false;
    std::vector<Configuration> simpler;
    for (const plan::Axis& axis : whole.axis_set().axes) {
      if (counts(whole, axis) && !whole.is_implied(axis)) simpler.push_back(undone(whole, axis));
    }
    if (&whole.axis_set() == &subject_.baseline.axis_set() && !has_baseline_compiler(whole)) {
      simpler.push_back(whole.with(subject_.baseline.compiler()));
    }
    const auto untried = [&](const Configuration& each) { return !is_tried(each); };
    return std::count_if(simpler.begin(), simpler.end(), untried) == 0;
  }

  const Subject& subject_;
  std::set<Configuration>& wanted_;
  std::map<std::string, std::vector<Configuration>> by_result_;
  std::map<Configuration, std::optional<Trail>> trails_;
};

/// The simplest variant is minimised at any cost; the others, where no further build is needed.
void add_causes(Finding& finding, Investigation& investigation) {
  investigation.sort_simplest_first(finding.variants);
  const Configuration& simplest = finding.variants.front();
  const auto first = finding.pending ? std::nullopt : investigation.minimise(simplest);
  if (!first) {
    if (!finding.pending) finding.trail = *investigation.trail(simplest);
    finding.pending = true;
    finding.causes = {{simplest, investigation.choices(simplest)}};
    return;
  }
  std::vector<Configuration> minimal = {*first};
  for (const Configuration& variant : finding.variants) {
    const auto covers = [&](const Configuration& part) {
      return investigation.is_part(part, variant);
    };
    if (std::any_of(minimal.begin(), minimal.end(), covers)) continue;
    if (const auto other = investigation.minimise_if_free(variant)) minimal.push_back(*other);
  }
  investigation.sort_simplest_first(minimal);
  for (const Configuration& configuration : minimal) {
    finding.causes.push_back({configuration, investigation.choices(configuration)});
  }
  finding.trail = *investigation.trail(minimal.front());
}

}  // namespace

Strings Trail::mechanisms() const {
  if (!net_mechanisms.empty()) return net_mechanisms;
  std::set<std::string> all;
  for (const Experiment& step : steps) all.insert(step.mechanisms.begin(), step.mechanisms.end());
  return {all.begin(), all.end()};
}

Standing Trail::standing() const {
  if (mechanisms().empty()) return Standing::unexplained;
  const auto is_clear = [](const Experiment& step) {
    return step.replayed || step.mechanisms.size() == 1;
  };
  return reversal && std::all_of(steps.begin(), steps.end(), is_clear) ? Standing::confirmed
                                                                       : Standing::suspected;
}

Attribution attribute_case(const Subject& subject, const std::vector<Configuration>& variants) {
  Attribution attribution;
  const Seen* baseline = subject.find(subject.baseline);
  if (baseline == nullptr || baseline->result.empty()) return attribution;
  Investigation investigation(subject, attribution.wanted);
  std::map<std::tuple<std::string, Strings, Standing, bool>, Finding> groups;
  for (const Configuration& variant : variants) {
    const Seen* seen = &subject.seen.at(variant);
    if (seen->result.empty() || seen->result == baseline->result) continue;
    const Trail* known = investigation.trail(variant);
    const Trail none;
    const Trail& trail = known != nullptr ? *known : none;
    Finding& finding =
        groups[{seen->result, trail.mechanisms(), trail.standing(), known == nullptr}];
    finding.result = seen->result;
    finding.variants.push_back(variant);
    finding.pending = known == nullptr;
  }
  // The trails' experiments often turn out to be the ones that minimising would ask for.
  if (!attribution.wanted.empty()) return attribution;
  for (auto& [key, finding] : groups) {
    add_causes(finding, investigation);
    attribution.findings.push_back(std::move(finding));
  }
  return attribution;
}

}  // namespace fpmatrix::attribute
