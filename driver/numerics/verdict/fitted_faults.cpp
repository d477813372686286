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

/// Returns exact × factor + offset, with the error terms of a sum that starts from `offset`.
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

/// Returns roughly how many tail lengths are at least as likely as this one. Blocked loops tend to
/// lose a remainder or one whole block.
double tail_rank(std::size_t depth, std::size_t terms) {
  const std::size_t block = std::bit_ceil(terms + 1);
  const bool is_natural =
      depth % block == terms || std::has_single_bit(terms) || terms == depth / 2;
  return static_cast<double>(is_natural ? std::min<std::size_t>(terms, 16) : terms);
}

void add_dropped_tail(const ResultUnderTest& tested, FaultCandidates& found) {
  const linear::Product& product = tested.reference.product;
  std::vector<double> misfit(std::min<std::size_t>(product.depth - 1, 1 << 20));
  if (misfit.empty()) return;
  for (const std::size_t output : tested.sample) {
    const Gap gap = tested.gap(output);
    const linear::Place place = product.place_of(output);
    long double rest = tested.reference.exact[output].error_of(tested.value(output));
    if (!std::isfinite(rest)) continue;
    for (std::size_t k = 0; k < misfit.size(); ++k) {
      rest += term_of(product, place, product.depth - 1 - k);
      const auto size = static_cast<double>(rest / (gap.bounds.typical + gap.slack));
      misfit[k] += size * size + 1e-6;
    }
  }
  // Choose the most probable tail, weighing its misfit against how unusual its length is.
  const double power = static_cast<double>(std::min(tested.sample.size(), tested.independent)) / 2;
  for (std::size_t k = 0; k < misfit.size(); ++k) {
    misfit[k] = power * std::log(misfit[k]) + std::log(tail_rank(product.depth, k + 1));
  }
  const std::size_t terms = std::min_element(misfit.begin(), misfit.end()) - misfit.begin() + 1;
  found.push_back(dropped_tail(product, terms));
  found.back().choices = tail_rank(product.depth, terms);
}

/// Adds the fault in which the last rows or columns stay zero, as when a launch grid is one block
/// short.
void add_unwritten_edge(const ResultUnderTest& tested, FaultCandidates& found) {
  const linear::Product& product = tested.reference.product;
  std::size_t rows = 0;
  std::size_t columns = 0;
  for (std::size_t output = 0; output < product.outputs(); ++output) {
    if (tested.value(output) == 0) continue;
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

/// Adds the fault in which a sum starts from the previous output, because its variable is declared
/// outside one or both of the loops over outputs.
void add_running_sum(const ResultUnderTest& tested, bool by_rows, bool across_lines,
                     FaultCandidates& found) {
  const linear::Product& product = tested.reference.product;
  const linear::MatrixView result = by_rows ? tested.result : tested.result.transposed();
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

/// Returns the c that best fits error = c × basis(output), by weighted least squares.
double best_coefficient(const ResultUnderTest& tested,
                        const std::function<double(std::size_t)>& basis) {
  long double along = 0;
  long double length = 0;
  for (const std::size_t output : spread_outputs(tested.reference.exact.size(), 4096)) {
    const Gap gap = tested.gap(output);
    const long double unit = gap.bounds.typical + gap.slack;
    const long double error = tested.reference.exact[output].error_of(tested.value(output)) / unit;
    if (!std::isfinite(error)) continue;
    along += error * basis(output) / unit;
    length += basis(output) / unit * basis(output) / unit;
  }
  return length > 0 ? static_cast<double>(along / length) : 0;
}

void add_multiples(const ResultUnderTest& tested, FaultCandidates& found) {
  const double factor = 1 + best_coefficient(tested, [&](std::size_t output) {
                          return tested.reference.exact[output].value;
                        });
  const auto add = [&](double times, const Hypothesis& name) -> FaultCandidate& {
    found.push_back({{name}, tested.reference.product});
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
  if (tested.rules_out_rounding() && factor != 0) {
    add(factor, {"scaled", fmt::format("the result is {:.7g} times the exact one", factor)})
        .parameters = 1;
  }
}

void add_offset(const ResultUnderTest& tested, FaultCandidates& found) {
  const int parts = tested.reference.product.parts();
  std::array<double, 2> start{};
  for (int part = 0; part < parts; ++part) {
    start[part] = best_coefficient(
        tested, [&](std::size_t output) { return static_cast<int>(output % parts) == part; });
  }
  const std::string imaginary = parts == 2 ? fmt::format("{:+.6g}i", start[1]) : "";
  FaultCandidate candidate{{{"uncleared-accumulator",
                             fmt::format("every sum starts from {:.6g}{}", start[0], imaginary)}},
                           tested.reference.product};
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

FaultCandidates fitted_faults(const ResultUnderTest& tested) {
  FaultCandidates found;
  add_dropped_tail(tested, found);
  add_unwritten_edge(tested, found);
  for (const bool by_rows : {true, false}) {
    for (const bool across_lines : {true, false})
      add_running_sum(tested, by_rows, across_lines, found);
  }
  add_multiples(tested, found);
  if (tested.rules_out_rounding()) add_offset(tested, found);
  return found;
}

}  // namespace fpmatrix::verdict
