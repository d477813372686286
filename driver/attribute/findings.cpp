#include "driver/attribute/findings.hpp"

namespace fpmatrix::attribute {
namespace {

/// With more choices than this, the search first guesses which ones matter, before it tries leaving
/// out each in turn.
constexpr int many_choices = 4;

class AxisSearch {
 public:
  AxisSearch(const CaseObservations& subject, std::set<Configuration>& wanted)
      : subject_(subject), wanted_(wanted) {
    for (const auto& [configuration, seen] : subject.seen) {
      if (!seen.result.empty()) by_result_[seen.result].push_back(configuration);
    }
    for (auto& [result, configurations] : by_result_)
      configurations = simplest_first(subject, configurations);
  }

  /// Returns the path from the variant to the baseline's result, or null if it needs an experiment
  /// that has not been run.
  const UndoPath* undo_path(const Configuration& from) {
    auto known = undo_paths_.find(from);
    if (known == undo_paths_.end()) known = undo_paths_.emplace(from, follow(from)).first;
    return known->second ? &*known->second : nullptr;
  }

  /// Returns the simplest part of `variant` that has its result and mechanisms. If that needs more
  /// experiments, it requests them and returns nothing.
  std::optional<Configuration> minimise(const Configuration& variant) {
    const UndoPath& whole = *undo_path(variant);
    for (const Configuration& part : by_result_.at(result(variant))) {
      if (!is_part_of(subject_, part, variant)) continue;
      const UndoPath* own = undo_path(part);
      if (own == nullptr) break;
      if (own->mechanisms() != whole.mechanisms() || own->status() != whole.status()) continue;
      if (are_simpler_ones_tried(part, *own)) return part;
      break;
    }
    return {};
  }

  /// Works like minimise(), but requests no experiments.
  std::optional<Configuration> minimise_if_free(const Configuration& variant) {
    const std::set<Configuration> before = wanted_;
    auto minimal = minimise(variant);
    wanted_ = before;
    // Drop the unfinished paths from the cache, or they would never request their experiments
    // again.
    std::erase_if(undo_paths_, [](const auto& entry) { return !entry.second; });
    return minimal;
  }

 private:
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

  /// Returns a part of `whole` with fewer choices that computes as it does, or null.
  [[nodiscard]] const Configuration* simpler_twin(const Configuration& whole) const {
    const int whole_choices = count_choices(subject_, whole);
    for (const Configuration& part : by_result_.at(result(whole))) {
      if (&part.compiler() == &whole.compiler() && is_part_of(subject_, part, whole) &&
          count_choices(subject_, part) < whole_choices &&
          compute_alike(subject_.seen.at(part), subject_.seen.at(whole))) {
        return &part;
      }
    }
    return nullptr;
  }

  std::optional<UndoPath> through(const Configuration& from, const Configuration& next,
                                  const plan::Axis* axis) {
    const UndoPath* rest = undo_path(next);
    if (rest == nullptr) return {};
    UndoPath whole = *rest;
    if (result(from) != result(next)) {
      whole.steps.insert(whole.steps.begin(), examine(subject_, from, next, axis));
      whole.net_mechanisms.clear();
      if (from.axis_set().replayed) whole.net_mechanisms = net_mechanisms(from, whole.mechanisms());
    }
    return whole;
  }

  /// Returns the mechanisms that differ between `from` and the baseline. It needs those of the
  /// steps to tell whether a library or a compiler changed the order.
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

  std::optional<UndoPath> follow(const Configuration& from) {
    if (result(from) == result(subject_.baseline)) return UndoPath{{}, from};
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
    if (stuck) return UndoPath{};
    return through(from, subject_.baseline, nullptr);
  }

  /// Returns a variant with only the choices whose undoing changed the result, and the ordered
  /// choices that they may depend on.
  [[nodiscard]] Configuration likely_core(const Configuration& whole, const UndoPath& own) const {
    plan::AxisChoices kept;
    for (const plan::Axis& axis : whole.axis_set().axes) {
      const bool acted = std::any_of(own.steps.begin(), own.steps.end(),
                                     [&](const Experiment& step) { return step.axis == &axis; });
      const bool keep = acted || axis.ordered || !axis.needs.empty();
      if (keep && !axis.undo_only) kept[axis.name] = whole.value(axis);
    }
    return {whole.axis_set(), whole.compiler(), kept};
  }

  bool are_simpler_ones_tried(const Configuration& whole, const UndoPath& own) {
    if (count_choices(subject_, whole) > many_choices && !is_tried(likely_core(whole, own)))
      return false;
    std::vector<Configuration> simpler;
    for (const plan::Axis& axis : whole.axis_set().axes) {
      if (is_counted(subject_, whole, axis) && !whole.is_implied(axis))
        simpler.push_back(undone(whole, axis));
    }
    if (&whole.axis_set() == &subject_.baseline.axis_set() &&
        !has_baseline_compiler(subject_, whole)) {
      simpler.push_back(whole.with(subject_.baseline.compiler()));
    }
    const auto untried = [&](const Configuration& each) { return !is_tried(each); };
    return std::count_if(simpler.begin(), simpler.end(), untried) == 0;
  }

  const CaseObservations& subject_;
  std::set<Configuration>& wanted_;
  std::map<std::string, std::vector<Configuration>> by_result_;
  std::map<Configuration, std::optional<UndoPath>> undo_paths_;
};

/// Sets the finding's causes. It requests builds to minimise the simplest variant, and minimises
/// the others only where that needs no further build.
void add_causes(const CaseObservations& subject, Finding& finding, AxisSearch& search) {
  finding.variants = simplest_first(subject, finding.variants);
  const Configuration& simplest = finding.variants.front();
  const auto first =
      finding.pending || !subject.minimises_causes ? std::nullopt : search.minimise(simplest);
  if (!first) {
    if (!finding.pending) finding.undo_path = *search.undo_path(simplest);
    finding.pending |= subject.minimises_causes;
    finding.causes = {{simplest, choices_of(subject, simplest)}};
    return;
  }
  std::vector<Configuration> minimal = {*first};
  for (const Configuration& variant : finding.variants) {
    const auto covers = [&](const Configuration& part) {
      return is_part_of(subject, part, variant);
    };
    if (std::any_of(minimal.begin(), minimal.end(), covers)) continue;
    if (const auto other = search.minimise_if_free(variant)) minimal.push_back(*other);
  }
  minimal = simplest_first(subject, minimal);
  for (const Configuration& configuration : minimal) {
    finding.causes.push_back({configuration, choices_of(subject, configuration)});
  }
  finding.undo_path = *search.undo_path(minimal.front());
}

}  // namespace

Strings UndoPath::mechanisms() const {
  if (!net_mechanisms.empty()) return net_mechanisms;
  std::set<std::string> all;
  for (const Experiment& step : steps) all.insert(step.mechanisms.begin(), step.mechanisms.end());
  return {all.begin(), all.end()};
}

ProofStatus UndoPath::status() const {
  const auto is_clear = [](const Experiment& step) {
    return step.replayed || step.mechanisms.size() == 1;
  };
  return status_of({.is_named = !mechanisms().empty(),
                    .has_evidence = std::all_of(steps.begin(), steps.end(), is_clear),
                    .is_reversed = reversal.has_value()});
}

Strings UndoPath::unread_steps(const CaseObservations& subject) const {
  Strings unread;
  for (const Experiment& step : steps) {
    if (!step.mechanisms.empty()) continue;
    append(unread, {step.axis != nullptr ? step.axis->name : step.choice(),
                    subject.seen.at(step.without).result});
  }
  return unread;
}

Attribution attribute_case(const CaseObservations& subject,
                           const std::vector<Configuration>& variants) {
  Attribution attribution;
  const Observation* baseline = subject.find(subject.baseline);
  if (baseline == nullptr || baseline->result.empty()) return attribution;
  AxisSearch search(subject, attribution.wanted);
  std::map<std::tuple<std::string, Strings, ProofStatus, bool, Strings>, Finding> groups;
  for (const Configuration& variant : variants) {
    const Observation* seen = &subject.seen.at(variant);
    if (seen->result.empty() || seen->result == baseline->result) continue;
    const UndoPath* known = search.undo_path(variant);
    const UndoPath none;
    const UndoPath& undo_path = known != nullptr ? *known : none;
    Finding& finding = groups[{seen->result, undo_path.mechanisms(), undo_path.status(),
                               known == nullptr, undo_path.unread_steps(subject)}];
    finding.result = seen->result;
    finding.variants.push_back(variant);
    finding.pending = known == nullptr;
  }
  // Run the undo paths' experiments first. They are often the ones that minimising would need.
  if (!attribution.wanted.empty()) return attribution;
  for (auto& [key, finding] : groups) {
    add_causes(subject, finding, search);
    attribution.findings.push_back(std::move(finding));
  }
  return attribution;
}

}  // namespace fpmatrix::attribute
