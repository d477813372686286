// When is a model that fits also believed? Bounds alone cannot say. For long sums they are so wide
// that a transposed matrix or TF32 inputs can lie inside them, and with one output, a wrong model
// can land near it by luck. So a model must also be nearer to the result than the exact value is,
// by a margin that luck would seldom give.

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

Predictor model_of(const ResultUnderTest& trial, const FaultCandidate& candidate,
                   const std::vector<linear::ExactOutput>* evaluated) {
  return [&trial, &candidate, evaluated](std::size_t output) {
    const auto [row, column, part] = candidate.product.place_of(output);
    const double value =
        linear::Operand{trial.result, false, candidate.result_reading}.at(row, column, part);
    if (candidate.adjust) {
      return Prediction{value, candidate.adjust(output, trial.reference.exact[output])};
    }
    return Prediction{value, evaluated != nullptr
                                 ? (*evaluated)[output]
                                 : evaluate_one(candidate.product, output, trial.reference.jobs)};
  };
}

/// Nearly every wrong model fails on the first output, so only a good one costs a whole product.
Fit fit_of(const ResultUnderTest& trial, const FaultCandidate& candidate) {
  const Fit first = trial.fit(model_of(trial, candidate, nullptr), trial.sample);
  if (!first.within_bounds || first.gain <= 1) return {false};
  if (trial.sample.size() == trial.reference.exact.size()) return first;
  if (first.gain < 1.5 && !trial.rules_out_rounding()) return {false};
  if (candidate.adjust) return trial.fit_all(model_of(trial, candidate, nullptr));
  const auto evaluated = evaluate(candidate.product, trial.reference.jobs);
  return trial.fit_all(model_of(trial, candidate, &evaluated));
}

bool is_believed(const ResultUnderTest& trial, const FaultCandidate& candidate, const Fit& fit) {
  const bool many = trial.independent >= several;
  // Tensor cores truncate as they add, which leaves more than a typical rounding error.
  if (!fit.within_bounds || (fit.residual > 1 && fit.gain < (many ? 8 : 256))) return false;
  const double evidence = static_cast<double>(trial.independent) - candidate.parameters;
  // The odds against a coincidence, as a power of ten.
  const double odds = evidence * std::log10(fit.gain) - std::log10(candidate.choices);
  if (trial.rules_out_rounding()) {
    return candidate.is_fault ? odds >= 1.5 && fit.gain >= 2 : fit.gain > 1;
  }
  if (many && fit.gain >= 2 && odds >= 6 && !candidate.mimics_rounding) return true;
  return trial.is_suspect() && fit.gain >= 8 && odds >= (candidate.is_fault ? 3 : 1) &&
         trial.exceeds_hard_orders();
}

void try_all(const ResultUnderTest& trial, const FaultCandidates& candidates,
             std::vector<Match>& matches) {
  for (const FaultCandidate& candidate : candidates) {
    const Fit fit = fit_of(trial, candidate);
    if (is_believed(trial, candidate, fit)) matches.push_back({candidate, fit});
  }
}

/// The data tell against a model that leaves far more than another. A fitted number must earn its
/// place.
bool beats(const Match& rival, const Match& match) {
  const int extra = rival.candidate.parameters - match.candidate.parameters;
  const double margin = extra > 0 ? 8 : extra < 0 ? 0.2 : 2;
  return rival.fit.gain > margin * match.fit.gain &&
         rival.fit.residual * margin <= match.fit.residual;
}

/// A layout fault that accounts for most of the worst error may hide a maths mode.
FaultCandidates narrowed_faults(const ResultUnderTest& trial, const FaultCandidates& faults) {
  const std::size_t worst = trial.sample.front();
  FaultCandidates found;
  for (const FaultCandidate& fault : faults) {
    if (trial.gap(model_of(trial, fault, nullptr)(worst)).error < trial.gap(worst).error / 8) {
      append(found, narrowed_inputs(fault, trial.precision));
    }
  }
  return found;
}

}  // namespace

FaultCandidates explanations(const ResultUnderTest& trial) {
  const bool many = trial.independent >= several;
  if (!many && !trial.is_suspect()) return {};
  const linear::Product& product = trial.reference.product;
  const FaultCandidates faults = layout_faults(product);
  std::vector<Match> matches;
  try_all(trial, narrowed_inputs({.product = product, .is_fault = false}, trial.precision),
          matches);
  try_all(trial, faults, matches);
  if (trial.is_suspect()) {
    try_all(trial, fitted_faults(trial), matches);
    const auto is_open = [&] {
      return std::none_of(matches.begin(), matches.end(), [](const Match& match) {
        return match.fit.residual <= 1 && match.candidate.parameters == 0;
      });
    };
    if (is_open()) try_all(trial, narrowed_faults(trial, faults), matches);
    if (is_open() && many) try_all(trial, oddly_narrowed_inputs(product, trial.precision), matches);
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
