#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "driver/numerics/verdict/candidates.hpp"
#include "host_ref/linear/replay.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace fpmatrix::verdict {
namespace {

using linear::ExactOutput;

/// exact × factor + offset, as an accumulator that starts from `offset` would find it.
ExactOutput transformed(ExactOutput exact, double factor, double offset) {
  const long double value =
      (static_cast<long double>(exact.value) + exact.residual) * factor + offset;
  const double scale = std::abs(factor);
  exact.value = static_cast<double>(value);
  exact.residual = static_cast<double>(value - exact.value);
  exact.magnitude = exact.magnitude * scale + std::abs(offset);
  exact.norm = std::hypot(exact.norm * scale, offset);
  exact.lost *= scale;
  exact.lost_norm *= scale;
  return exact;
}

/// How many tails are as likely as this one. Blocked loops lose a remainder, or one whole block.
double tail_rank(std::size_t depth, std::size_t terms) {
  const std::size_t block = std::bit_ceil(terms + 1);
  const bool is_natural =
      depth % block == terms || std::has_single_bit(terms) || terms == depth / 2;
  return static_cast<double>(is_natural ? std::min<std::size_t>(terms, 16) : terms);
}

void add_dropped_tail(const ResultUnderTest& trial, FaultCandidates& found) {
  const linear::Product& product = trial.reference.product;
  std::vector<double> misfit(std::min<std::size_t>(product.depth - 1, 1 << 20));
  if (misfit.empty()) return;
  for (const std::size_t output : trial.sample) {
    const Gap gap = trial.gap(output);
    const linear::Place place = product.place_of(output);
    long double rest = trial.reference.exact[output].error_of(trial.value(output));
    if (!std::isfinite(rest)) continue;
    for (std::size_t k = 0; k < misfit.size(); ++k) {
      rest += term_of(product, place, product.depth - 1 - k);
      const auto size = static_cast<double>(rest / (gap.bounds.typical + gap.slack));
      misfit[k] += size * size + 1e-6;
    }
  }
  // The tail that leaves the least to chance.
  const double power = static_cast<double>(std::min(trial.sample.size(), trial.independent)) / 2;
  for (std::size_t k = 0; k < misfit.size(); ++k) {
    misfit[k] = power * std::log(misfit[k]) + std::log(tail_rank(product.depth, k + 1));
  }
  const std::size_t terms = std::min_element(misfit.begin(), misfit.end()) - misfit.begin() + 1;
  found.push_back(dropped_tail(product, terms));
  found.back().choices = tail_rank(product.depth, terms);
}

/// A grid that is one block short leaves the last rows or columns as they were cleared.
void add_unwritten_edge(const ResultUnderTest& trial, FaultCandidates& found) {
  const linear::Product& product = trial.reference.product;
  std::size_t rows = 0;
  std::size_t columns = 0;
  for (std::size_t output = 0; output < product.outputs(); ++output) {
    if (trial.value(output) == 0) continue;
    rows = std::max(rows, product.place_of(output).row + 1);
    columns = std::max(columns, product.place_of(output).column + 1);
  }
  Strings edges;
  if (rows < product.rows()) edges.push_back(counted(product.rows() - rows, "row"));
  if (columns < product.columns()) edges.push_back(counted(product.columns() - columns, "column"));
  if (rows == 0 || edges.empty()) return;
  FaultCandidate candidate{
      {{"dropped-tail", fmt::format("the result's last {} stayed zero", join(edges, " and "))}},
      product};
  candidate.adjust = [&product, rows, columns](std::size_t output, const ExactOutput& exact) {
    const linear::Place place = product.place_of(output);
    return place.row < rows && place.column < columns ? exact : ExactOutput{};
  };
  candidate.mimics_rounding = true;
  found.push_back(candidate);
}

/// The sum is declared outside the loop over outputs, or outside the inner of two.
void add_running_sum(const ResultUnderTest& trial, bool by_rows, bool across_lines,
                     FaultCandidates& found) {
  const linear::Product& product = trial.reference.product;
  const linear::MatrixView result = by_rows ? trial.result : trial.result.transposed();
  if (result.columns == 1 || (across_lines && result.rows == 1)) return;
  const char* line = by_rows ? "row" : "column";
  const std::string words =
      across_lines ? fmt::format("each sum starts from the one before, {0} by {0}", line)
                   : fmt::format("each sum starts from the one before it in its {}", line);
  FaultCandidate candidate{{{"uncleared-accumulator", words}}, product};
  candidate.adjust = [=, &product](std::size_t output, const ExactOutput& exact) {
    auto [row, column, part] = product.place_of(output);
    if (!by_rows) std::swap(row, column);
    if (column == 0 && (row == 0 || !across_lines)) return exact;
    const double before = column > 0 ? result.at(row, column - 1, part)
                                     : result.at(row - 1, result.columns - 1, part);
    ExactOutput running = transformed(exact, 1, before);
    running.lost += result.digits.radius(before, result.scalar);
    running.lost_norm += result.digits.radius(before, result.scalar);
    return running;
  };
  found.push_back(candidate);
}

/// The c that best gives error = c × basis(output), by weighted least squares.
double best_coefficient(const ResultUnderTest& trial,
                        const std::function<double(std::size_t)>& basis) {
  long double along = 0;
  long double length = 0;
  for (const std::size_t output : spread_outputs(trial.reference.exact.size(), 4096)) {
    const Gap gap = trial.gap(output);
    const long double unit = gap.bounds.typical + gap.slack;
    const long double error = trial.reference.exact[output].error_of(trial.value(output)) / unit;
    if (!std::isfinite(error)) continue;
    along += error * basis(output) / unit;
    length += basis(output) / unit * basis(output) / unit;
  }
  return length > 0 ? static_cast<double>(along / length) : 0;
}

void add_multiples(const ResultUnderTest& trial, FaultCandidates& found) {
  const double factor = 1 + best_coefficient(trial, [&](std::size_t output) {
                          return trial.reference.exact[output].value;
                        });
  const auto add = [&](double times, const Hypothesis& name) -> FaultCandidate& {
    found.push_back({{name}, trial.reference.product});
    found.back().adjust = [times](std::size_t, const ExactOutput& exact) {
      return transformed(exact, times, 0);
    };
    return found.back();
  };
  const double calls = std::round(factor);
  if (calls >= 2) {
    add(calls,
        {"uncleared-accumulator", fmt::format("the result holds the total of {} calls", calls)})
        .choices = calls * calls;
  }
  if (trial.rules_out_rounding() && factor != 0) {
    add(factor, {"scaled", fmt::format("the result is {:.7g} times the exact one", factor)})
        .parameters = 1;
  }
}

void add_offset(const ResultUnderTest& trial, FaultCandidates& found) {
  const int parts = trial.reference.product.parts();
  std::array<double, 2> start{};
  for (int part = 0; part < parts; ++part) {
    start[part] = best_coefficient(
        trial, [&](std::size_t output) { return static_cast<int>(output % parts) == part; });
  }
  const std::string imaginary = parts == 2 ? fmt::format("{:+.6g}i", start[1]) : "";
  FaultCandidate candidate{{{"uncleared-accumulator",
                             fmt::format("every sum starts from {:.6g}{}", start[0], imaginary)}},
                           trial.reference.product};
  candidate.adjust = [=](std::size_t output, const ExactOutput& exact) {
    return transformed(exact, 1, start[output % parts]);
  };
  candidate.parameters = parts;
  found.push_back(candidate);
}

}  // namespace

FaultCandidate dropped_tail(const linear::Product& product, std::size_t terms) {
  FaultCandidate candidate{{{"dropped-tail", fmt::format("every sum lacks its last {} of {}",
                                                         counted(terms, "term"), product.depth)}},
                           product};
  candidate.product.depth -= terms;
  candidate.mimics_rounding = true;
  return candidate;
}

FaultCandidates fitted_faults(const ResultUnderTest& trial) {
  FaultCandidates found;
  add_dropped_tail(trial, found);
  add_unwritten_edge(trial, found);
  for (const bool by_rows : {true, false}) {
    for (const bool across_lines : {true, false})
      add_running_sum(trial, by_rows, across_lines, found);
  }
  add_multiples(trial, found);
  if (trial.rules_out_rounding()) add_offset(trial, found);
  return found;
}

}  // namespace fpmatrix::verdict
