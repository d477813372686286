// Decides which of the models that fit a result to accept. Error bounds alone cannot decide it. For
// long sums they are so wide that a transposed matrix or TF32 inputs can lie inside them, and with
// one output a wrong model can match by chance. A model must therefore also be nearer to the result
// than the exact value is, by a margin that chance would seldom give.

#include <algorithm>
#include <cmath>

#include "driver/numerics/verdict/candidates.hpp"
#include "support/text.hpp"

namespace fpmatrix::verdict {
namespace {

/// Below this many different outputs, statistics say little.
constexpr std::size_t several = 4;

struct Match {
  FaultCandidate candidate;
  Fit fit;
};

Predictor model_of(const ResultUnderTest& tested, const FaultCandidate& candidate,
                   const std::vector<linear::ExactOutput>* evaluated) {
  return [&tested, &candidate, evaluated](std::size_t output) {
    const auto [row, column, part] = candidate.product.place_of(output);
    const double value =
        linear::Operand{tested.result, false, candidate.result_reading}.at(row, column, part);
    if (candidate.adjust) {
      return Prediction{value, candidate.adjust(output, tested.reference.exact[output])};
    }
    return Prediction{value, evaluated != nullptr
                                 ? (*evaluated)[output]
                                 : evaluate_one(candidate.product, output, tested.reference.jobs)};
  };
}

/// Fits the candidate to a sample first. Nearly every wrong model fails on the first output, so the
/// whole product is evaluated only for a good one.
Fit fit_of(const ResultUnderTest& tested, const FaultCandidate& candidate) {
  const Fit first = tested.fit(model_of(tested, candidate, nullptr), tested.sample);
  if (!first.within_bounds || first.gain <= 1) return {false};
  if (tested.sample.size() == tested.reference.exact.size()) return first;
  if (first.gain < 1.5 && !tested.rules_out_rounding()) return {false};
  if (candidate.adjust) return tested.fit_all(model_of(tested, candidate, nullptr));
  const auto evaluated = evaluate(candidate.product, tested.reference.jobs);
  return tested.fit_all(model_of(tested, candidate, &evaluated));
}

bool is_accepted_fit(const ResultUnderTest& tested, const FaultCandidate& candidate,
                     const Fit& fit) {
  const bool many = tested.independent >= several;
  // Tensor cores truncate as they add, which leaves more than a typical rounding error.
  if (!fit.within_bounds || (fit.residual > 1 && fit.gain < (many ? 8 : 256))) return false;
  const double evidence = static_cast<double>(tested.independent) - candidate.parameters;
  // The odds against a coincidence, as a power of ten.
  const double odds = evidence * std::log10(fit.gain) - std::log10(candidate.choices);
  if (tested.rules_out_rounding()) {
    return candidate.is_fault ? odds >= 1.5 && fit.gain >= 2 : fit.gain > 1;
  }
  if (many && fit.gain >= 2 && odds >= 6 && !candidate.mimics_rounding) return true;
  return tested.is_suspect() && fit.gain >= 8 && odds >= (candidate.is_fault ? 3 : 1) &&
         tested.exceeds_hard_orders();
}

void try_all(const ResultUnderTest& tested, const FaultCandidates& candidates,
             std::vector<Match>& matches) {
  for (const FaultCandidate& candidate : candidates) {
    const Fit fit = fit_of(tested, candidate);
    if (is_accepted_fit(tested, candidate, fit)) matches.push_back({candidate, fit});
  }
}

/// Returns whether `rival` fits far better than `match`. The one with more fitted parameters needs
/// a larger margin.
bool beats(const Match& rival, const Match& match) {
  const int extra = rival.candidate.parameters - match.candidate.parameters;
  const double margin = extra > 0 ? 8 : extra < 0 ? 0.2 : 2;
  return rival.fit.gain > margin * match.fit.gain &&
         rival.fit.residual * margin <= match.fit.residual;
}

/// Returns the layout faults that remove most of the worst error, each combined with narrowed
/// inputs. Such a fault may hide a reduced-precision maths mode.
FaultCandidates narrowed_faults(const ResultUnderTest& tested, const FaultCandidates& faults) {
  const std::size_t worst = tested.sample.front();
  FaultCandidates found;
  for (const FaultCandidate& fault : faults) {
    if (tested.gap(model_of(tested, fault, nullptr)(worst)).error < tested.gap(worst).error / 8) {
      append(found, narrowed_inputs(fault, tested.precision));
    }
  }
  return found;
}

}  // namespace

FaultCandidates explanations(const ResultUnderTest& tested) {
  const bool many = tested.independent >= several;
  if (!many && !tested.is_suspect()) return {};
  const linear::Product& product = tested.reference.product;
  const FaultCandidates faults = layout_faults(product);
  std::vector<Match> matches;
  try_all(tested, narrowed_inputs({.product = product, .is_fault = false}, tested.precision),
          matches);
  try_all(tested, faults, matches);
  if (tested.is_suspect()) {
    try_all(tested, fitted_faults(tested), matches);
    const auto is_open = [&] {
      return std::none_of(matches.begin(), matches.end(), [](const Match& match) {
        return match.fit.residual <= 1 && match.candidate.parameters == 0;
      });
    };
    if (is_open()) try_all(tested, narrowed_faults(tested, faults), matches);
    if (is_open() && many)
      try_all(tested, unusual_narrowed_inputs(product, tested.precision), matches);
  }
  FaultCandidates kept;
  for (const Match& match : matches) {
    const auto wins = [&](const Match& rival) { return beats(rival, match); };
    const bool judged = many || match.fit.residual > 1;
    if (!judged || std::none_of(matches.begin(), matches.end(), wins))
      kept.push_back(match.candidate);
  }
  std::stable_sort(kept.begin(), kept.end(), [](const FaultCandidate& a, const FaultCandidate& b) {
    return a.changes < b.changes;
  });
  return kept;
}

}  // namespace fpmatrix::verdict
