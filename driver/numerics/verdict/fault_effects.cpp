#include <algorithm>
#include <cmath>
#include <complex>

#include "driver/numerics/verdict/candidates.hpp"
#include "driver/numerics/verdict/survey.hpp"
#include "support/text.hpp"

namespace fpmatrix::verdict {
namespace {

using Values = std::vector<std::complex<double>>;

Values values_of(const std::vector<linear::ExactOutput>& outputs, int parts) {
  Values values(outputs.size() / parts);
  for (std::size_t k = 0; k < values.size(); ++k) {
    values[k] = {outputs[k * parts].value, parts == 2 ? outputs[2 * k + 1].value : 0};
  }
  return values;
}

/// Returns the values as the user would see them, by inverting the candidate's reading of the
/// result.
Values as_seen(const Values& values, linear::Misreading reading) {
  std::swap(reading.read, reading.written);
  const linear::Operand seen{linear::matrix_view(values.data(), reading.rows, reading.columns),
                             false, reading};
  Values moved(values.size());
  for (std::size_t k = 0; k < moved.size(); ++k) {
    const std::size_t row = k / reading.columns;
    moved[k] = {seen.at(row, k % reading.columns, 0), seen.at(row, k % reading.columns, 1)};
  }
  return moved;
}

FaultEffect effect_of(const std::vector<Hypothesis>& names, const Values& faulty,
                      const Values& exact) {
  FaultEffect effect{names.front().id};
  Strings words;
  for (const Hypothesis& name : names) words.push_back(name.description);
  effect.description = join(words, ", and ");
  std::vector<double> relative;
  double largest = 0;
  for (std::size_t k = 0; k < exact.size(); ++k) {
    const double error = std::abs(faulty[k] - exact[k]);
    if (std::isnan(error)) continue;
    effect.normwise_error = std::max(effect.normwise_error, error);
    largest = std::max(largest, std::abs(exact[k]));
    if (exact[k] == 0.0) continue;
    relative.push_back(error / std::abs(exact[k]));
    effect.max_relative_error = std::max(effect.max_relative_error, relative.back());
  }
  if (effect.normwise_error > 0) effect.normwise_error /= largest;
  effect.median_relative_error = median_of(relative);
  return effect;
}

}  // namespace

std::vector<FaultEffect> fault_effects(const Reference& reference) {
  const linear::Product& product = reference.product;
  FaultCandidates candidates = layout_faults(product);
  if (product.depth > 1) candidates.push_back(dropped_tail(product, 1));
  for (const std::size_t block : {16, 32}) {
    const std::size_t rest = product.depth % block;
    if (rest > 1 && rest < product.depth) candidates.push_back(dropped_tail(product, rest));
  }
  append(candidates, narrowed_inputs({.product = product}, host_ref::f64));

  const Values exact = values_of(reference.exact, product.parts());
  std::vector<FaultEffect> effects;
  Strings described;
  for (const FaultCandidate& candidate : candidates) {
    // Skip candidates that differ from an earlier one only in a detail, such as how ties round.
    std::string words;
    for (const Hypothesis& name : candidate.names) words += name.description;
    if (contains(described, words)) continue;
    described.push_back(words);
    Values faulty = values_of(evaluate(candidate.product, reference.jobs), product.parts());
    if (candidate.result_reading) faulty = as_seen(faulty, *candidate.result_reading);
    effects.push_back(effect_of(candidate.names, faulty, exact));
  }
  Values doubled = exact;
  for (auto& value : doubled) value *= 2;
  effects.push_back(effect_of({{"uncleared-accumulator", "the result holds the total of 2 calls"}},
                              doubled, exact));
  return effects;
}

}  // namespace fpmatrix::verdict
