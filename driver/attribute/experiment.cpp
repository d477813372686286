#include "driver/attribute/experiment.hpp"

#include <atomic>

#include "driver/code/signature.hpp"

namespace fpmatrix::attribute {
namespace {

ExecutedCode side_of(const Observation& seen) {
  if (!seen.code) return {{}, seen.control, seen.math_library};
  return {seen.code->executed(), seen.control, seen.math_library,
          seen.code->views.contains(code::View::sass), [&seen] { return seen.code->signature(); }};
}

template <class Test>
bool has_instruction(const Observation* seen, Test test) {
  if (seen == nullptr || !seen->code) return false;
  const code::Instructions& instructions = seen->code->views.begin()->second;
  return std::any_of(instructions.begin(), instructions.end(), test);
}

/// Returns whether the variant makes a choice whose main purpose is to permit the mechanism.
bool permits(const Configuration& configuration, const std::string& mechanism) {
  const std::vector<plan::Axis>& axes = configuration.axis_set().axes;
  return std::any_of(axes.begin(), axes.end(), [&](const plan::Axis& axis) {
    return !configuration.is_default(axis) && !axis.mechanisms.empty() &&
           axis.mechanisms.front() == mechanism;
  });
}

/// Finds the mechanisms by comparing the summation-order models of the two sides. Returns false
/// unless both have a model that reproduces their results.
bool examine_by_replay(const CaseObservations& subject, Experiment& experiment) {
  const auto& ours = subject.seen.at(experiment.with).model;
  const auto& theirs = subject.seen.at(experiment.without).model;
  if (!ours || !theirs || !ours->is_complete() || !theirs->is_complete()) return false;
  // If a compiler flag changes the order, then the compiler has reassociated the source.
  const bool by_compiler = experiment.axis != nullptr &&
                           contains(experiment.with.axis_set().side_effects, "reassociation") &&
                           !contains(experiment.axis->mechanisms, "summation-order");
  for (const auto& [mechanism, evidence] : order::differences(*ours, *theirs)) {
    const bool regrouped = by_compiler && mechanism == "summation-order";
    experiment.mechanisms.push_back(regrouped ? "reassociation" : mechanism);
    experiment.evidence.push_back(evidence);
  }
  experiment.replayed = !experiment.mechanisms.empty();
  return true;
}

}  // namespace

const std::string& CaseObservations::neutral(const Configuration& configuration,
                                             const plan::Axis& axis) const {
  const bool same_backend = &configuration.axis_set() == &baseline.axis_set();
  return same_backend && !axis.undo_only ? baseline.value(axis) : axis.strict;
}

bool CaseObservations::is_choice(const Configuration& configuration, const plan::Axis& axis) const {
  if (configuration.value(axis) == neutral(configuration, axis)) return false;
  if (axis.needs == "estimates") {
    return has_instruction(find(configuration), [](auto& i) { return i.approximate; });
  }
  if (axis.needs == "fusions") {
    return has_instruction(find(configuration),
                           [](auto& i) { return i.operation == code::Operation::fused; });
  }
  return axis.needs.empty() || uses.contains(axis.needs);
}

std::string Experiment::choice() const {
  return axis == nullptr ? "compiler=" + with.compiler().id : axis->name + "=" + with.value(*axis);
}

Experiment examine(const CaseObservations& subject, const Configuration& with,
                   const Configuration& without, const plan::Axis* axis) {
  Experiment experiment{with, without, axis};
  if (with.axis_set().replayed && (examine_by_replay(subject, experiment) || axis == nullptr)) {
    return experiment;
  }
  const ExecutedCode ours = side_of(subject.seen.at(with));
  const ExecutedCode theirs = side_of(subject.seen.at(without));
  const auto look_for = [&](const std::string& mechanism) {
    if (const auto evidence = find_evidence(mechanism, ours, theirs, subject.significand_bits)) {
      experiment.mechanisms.push_back(mechanism);
      experiment.evidence.push_back(*evidence);
    }
  };
  // Earlier kinds of evidence take priority, because they account for the later kinds: a library
  // has FMAs of its own, and every mechanism rewrites the arithmetic.
  const Strings permitted = axis != nullptr ? axis->mechanisms : Strings{};
  for (const std::string& mechanism : permitted) {
    if (!is_circumstantial(mechanism)) look_for(mechanism);
  }
  if (!experiment.mechanisms.empty()) return experiment;
  for (const std::string& mechanism : with.axis_set().side_effects) look_for(mechanism);
  // An estimate comes with a Newton step, which compilers fuse whatever the flags say.
  if (experiment.mechanisms == Strings{"approximate-instruction", "fma-contraction"}) {
    experiment.mechanisms.pop_back();
    experiment.evidence.pop_back();
  }
  for (const std::string& mechanism : permitted) {
    if (is_circumstantial(mechanism) && experiment.mechanisms.empty() && permits(with, mechanism)) {
      look_for(mechanism);
    }
  }
  return experiment;
}

}  // namespace fpmatrix::attribute
