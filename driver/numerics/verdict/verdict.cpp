#include "driver/numerics/verdict/verdict.hpp"

#include <algorithm>
#include <cmath>

#include "driver/numerics/verdict/candidates.hpp"
#include "driver/numerics/verdict/survey.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace fpmatrix::verdict {
namespace {

using host_ref::Format;

/// Takes the kind and the names from candidates that fit, which come simplest first.
void adopt(const FaultCandidates& fitting, Verdict& verdict) {
  verdict.kind = VerdictKind::not_rounding;
  std::vector<int> changes;
  for (const FaultCandidate& candidate : fitting) {
    if (!candidate.is_fault) {
      verdict.kind = VerdictKind::lower_precision;
      verdict.significand_bits = std::max(verdict.significand_bits, candidate.significand_bits);
    }
    for (const Hypothesis& name : candidate.names) {
      const auto known = std::find_if(verdict.hypotheses.begin(), verdict.hypotheses.end(),
                                      [&](const Hypothesis& other) { return other.id == name.id; });
      if (known == verdict.hypotheses.end()) {
        verdict.hypotheses.push_back(name);
        changes.push_back(candidate.changes);
      } else if (changes[known - verdict.hypotheses.begin()] == candidate.changes &&
                 !has_text(known->description, name.description)) {
        known->description += ", or " + name.description;
      }
    }
  }
}

/// The narrowest format that holds the whole result, unless the exact values are as short.
std::optional<Format> storage_format(const ResultUnderTest& trial) {
  for (const Format& format : {host_ref::bf16, host_ref::f16, host_ref::f32}) {
    if (format.significand_bits >= trial.precision.significand_bits) break;
    const linear::Narrowing narrow{format.significand_bits, format.exponent_bits};
    bool holds = true;
    std::size_t telling = 0;
    for (std::size_t output = 0; holds && output < trial.reference.exact.size(); ++output) {
      const double value = trial.value(output);
      const double exact = trial.reference.exact[output].value;
      const double radius = trial.result.digits.radius(value, trial.result.scalar);
      holds = !(std::abs(narrow(value) - value) > radius);
      const bool sharp = radius < std::ldexp(std::abs(value), -format.significand_bits - 2);
      telling += sharp && narrow(exact) != exact;
    }
    if (holds && 4 * telling > trial.reference.exact.size()) return format;
  }
  return std::nullopt;
}

/// The width that inputs would have to be rounded to for errors of this size, if the errors are
/// spread as rounding spreads them and the width is no less than some hardware has.
std::optional<int> estimate_bits(const ResultUnderTest& trial) {
  std::vector<double> sizes;
  double squares = 0;
  for (std::size_t output = 0; output < trial.reference.exact.size(); ++output) {
    const Gap gap = trial.gap(output);
    const double norm = trial.reference.exact[output].norm;
    if (gap.error == 0 && norm == 0) continue;
    sizes.push_back(gap.error / norm);
    squares += sizes.back() * sizes.back();
  }
  const double rms = std::sqrt(squares / static_cast<double>(sizes.size()));
  // Two inputs rounded to p bits move a product by 0.6 × 2^-p of itself, in the mean square.
  const double bits = -std::log2(rms / 0.6);
  if (!(bits >= 6.5) || median_of(sizes) < rms / 8) return std::nullopt;
  return std::min(static_cast<int>(std::lround(bits)), trial.precision.significand_bits - 1);
}

void decide(const ResultUnderTest& trial, Verdict& verdict);

/// The result is all numbers of a narrower format. Was it only stored so, or computed so too?
bool decide_stored(const ResultUnderTest& trial, const Format& format, Verdict& verdict) {
  const ResultUnderTest stored(trial.reference, trial.result, trial.precision, format);
  const std::string name = format.significand_bits == 11 ? "fp16" : std::string(format.name);
  const FaultCandidates fitting = explanations(stored);
  if (!fitting.empty() || !stored.is_suspect()) {
    verdict.kind = VerdictKind::lower_precision;
    if (!fitting.empty()) adopt(fitting, verdict);
    verdict.hypotheses.push_back(
        {name + "-result",
         fmt::format("the result was rounded to {} ({} bits)", name, format.significand_bits)});
  } else {
    const ResultUnderTest computed(trial.reference, trial.result, format);
    Verdict narrow;
    decide(computed, narrow);
    // The bounds of a 16-bit format are so wide that they alone are no evidence.
    const bool plausible =
        format.bytes > 2 || (!computed.is_suspect() && verdict.normwise_error < 0.25);
    if (narrow.kind == VerdictKind::rounding && !plausible) return false;
    verdict.kind =
        narrow.kind == VerdictKind::rounding ? VerdictKind::lower_precision : narrow.kind;
    verdict.significand_bits = narrow.significand_bits;
    verdict.bits_estimated = narrow.bits_estimated;
    verdict.hypotheses = narrow.hypotheses;
    verdict.notes.push_back(fmt::format("Every value fits {}{}.", name,
                                        narrow.kind == VerdictKind::rounding
                                            ? ", and the errors are within that format's bounds"
                                            : ""));
    append(verdict.notes, narrow.notes);
  }
  if (verdict.kind == VerdictKind::lower_precision &&
      (verdict.significand_bits == 0 || verdict.significand_bits > format.significand_bits)) {
    verdict.significand_bits = format.significand_bits;
  }
  return true;
}

/// No model reproduces the result, so only the bounds can speak.
void decide_by_bounds(const ResultUnderTest& trial, Verdict& verdict) {
  const bool doubtful =
      !trial.rules_out_rounding() && trial.residual > 4 && trial.exceeds_hard_orders();
  const bool improbable = doubtful && trial.independent >= 8 &&
                          2 * trial.beyond_probabilistic > trial.reference.exact.size();
  const auto bits = trial.rules_out_rounding() || improbable ? estimate_bits(trial) : std::nullopt;
  if (bits) {
    verdict.kind = VerdictKind::lower_precision;
    verdict.significand_bits = *bits;
    verdict.bits_estimated = true;
    verdict.notes.emplace_back(
        "No model reproduces the result: the bits are estimated from the size of the errors, and a "
        "small bug could give the same.");
  } else if (trial.rules_out_rounding()) {
    verdict.kind = VerdictKind::not_rounding;
    verdict.notes.emplace_back("No known fault reproduces the result.");
  } else if (doubtful) {
    verdict.notes.emplace_back(
        "The worst-case bound allows these errors, but they are larger than any order of addition "
        "that was tried gives on these inputs. A bug is not ruled out.");
  } else {
    add_arithmetic_hypotheses(trial, verdict);
    if (trial.beyond_probabilistic > 0) {
      verdict.notes.emplace_back(
          "Only rounding errors that line up, as they do for equal or tiny terms, pass the "
          "probabilistic bound.");
    }
  }
}

void decide(const ResultUnderTest& trial, Verdict& verdict) {
  if (const FaultCandidates fitting = explanations(trial); !fitting.empty()) {
    adopt(fitting, verdict);
    if (!trial.rules_out_rounding()) {
      verdict.notes.emplace_back(
          "The worst-case bound would allow these errors, but the hypothesis predicts them.");
    }
    return;
  }
  const auto format = trial.is_suspect() ? storage_format(trial) : std::nullopt;
  if (!format || !decide_stored(trial, *format, verdict)) decide_by_bounds(trial, verdict);
}

/// A verdict of rounding is worth little where the bounds would let anything pass.
void note_wide_bounds(Verdict& verdict) {
  std::vector<double> widths;
  for (const OutputError& output : verdict.profile) {
    if (output.exact != 0 && std::isfinite(output.exact)) {
      widths.push_back(output.probabilistic_bound / std::abs(output.exact));
    }
  }
  if (verdict.kind != VerdictKind::rounding || median_of(widths) < 0.5) return;
  verdict.notes.emplace_back(
      "The bounds are as large as the exact values, so even a correct result may have no correct "
      "digit. Use a higher precision to tell more.");
}

}  // namespace

Reference::Reference(const linear::Product& operation, int threads)
    : product(operation), jobs(threads), exact(evaluate(operation, threads)) {}

std::string_view name_of(VerdictKind kind) {
  if (kind == VerdictKind::rounding) return "rounding";
  return kind == VerdictKind::lower_precision ? "lower-precision" : "not-rounding";
}

Verdict judge(const Reference& reference, const linear::MatrixView& result,
              const Format& precision) {
  if (precision.significand_bits > 53) throw Error("a verdict needs f16, bf16, f32 or f64");
  const ResultUnderTest trial(reference, result, precision);
  Verdict verdict = survey(trial);
  decide(trial, verdict);
  for (Hypothesis& hypothesis : verdict.hypotheses) {
    if (hypothesis.outputs_matched == 0) hypothesis.outputs_matched = verdict.outputs;
  }
  note_wide_bounds(verdict);
  return verdict;
}

}  // namespace fpmatrix::verdict
