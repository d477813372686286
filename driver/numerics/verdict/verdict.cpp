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

/// Sets the verdict's kind and hypotheses from the candidates that fit, which come simplest first.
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

/// Returns the narrowest format that holds every value of the result. A format counts only if over
/// a quarter of the exact values visibly do not fit it.
std::optional<Format> storage_format(const ResultUnderTest& tested) {
  for (const Format& format : {host_ref::bf16, host_ref::f16, host_ref::f32}) {
    if (format.significand_bits >= tested.precision.significand_bits) break;
    const linear::Narrowing narrow{format.significand_bits, format.exponent_bits};
    bool holds = true;
    std::size_t informative = 0;
    for (std::size_t output = 0; holds && output < tested.reference.exact.size(); ++output) {
      const double value = tested.value(output);
      const double exact = tested.reference.exact[output].value;
      const double radius = tested.result.digits.radius(value, tested.result.scalar);
      holds = !(std::abs(narrow(value) - value) > radius);
      const bool sharp = radius < std::ldexp(std::abs(value), -format.significand_bits - 2);
      informative += sharp && narrow(exact) != exact;
    }
    if (holds && 4 * informative > tested.reference.exact.size()) return format;
  }
  return std::nullopt;
}

/// Estimates the number of bits to which the inputs would have to be rounded to give errors of this
/// size. Returns nothing if the errors are not distributed like rounding errors, or if no hardware
/// format is that narrow.
std::optional<int> estimate_bits(const ResultUnderTest& tested) {
  std::vector<double> sizes;
  double squares = 0;
  for (std::size_t output = 0; output < tested.reference.exact.size(); ++output) {
    const Gap gap = tested.gap(output);
    const double norm = tested.reference.exact[output].norm;
    if (gap.error == 0 && norm == 0) continue;
    sizes.push_back(gap.error / norm);
    squares += sizes.back() * sizes.back();
  }
  const double rms = std::sqrt(squares / static_cast<double>(sizes.size()));
  // Two inputs rounded to p bits move a product by 0.6 × 2^-p of itself, in the mean square.
  const double bits = -std::log2(rms / 0.6);
  if (!(bits >= 6.5) || median_of(sizes) < rms / 8) return std::nullopt;
  return std::min(static_cast<int>(std::lround(bits)), tested.precision.significand_bits - 1);
}

void decide(const ResultUnderTest& tested, Verdict& verdict);

/// Decides whether a result that fits the narrower `format` was only stored in it, or also computed
/// in it. Returns false if neither is plausible.
bool decide_stored(const ResultUnderTest& tested, const Format& format, Verdict& verdict) {
  const ResultUnderTest stored(tested.reference, tested.result, tested.precision, format);
  const std::string name = format.significand_bits == 11 ? "fp16" : std::string(format.name);
  const FaultCandidates fitting = explanations(stored);
  if (!fitting.empty() || !stored.is_suspect()) {
    verdict.kind = VerdictKind::lower_precision;
    if (!fitting.empty()) adopt(fitting, verdict);
    verdict.hypotheses.push_back(
        {name + "-result",
         fmt::format("the result was rounded to {} ({} bits)", name, format.significand_bits)});
  } else {
    const ResultUnderTest computed(tested.reference, tested.result, format);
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

/// Decides from the error bounds alone, for a result that no model reproduces.
void decide_by_bounds(const ResultUnderTest& tested, Verdict& verdict) {
  const bool doubtful =
      !tested.rules_out_rounding() && tested.residual > 4 && tested.exceeds_hard_orders();
  const bool improbable = doubtful && tested.independent >= 8 &&
                          2 * tested.beyond_probabilistic > tested.reference.exact.size();
  const auto bits =
      tested.rules_out_rounding() || improbable ? estimate_bits(tested) : std::nullopt;
  if (bits) {
    verdict.kind = VerdictKind::lower_precision;
    verdict.significand_bits = *bits;
    verdict.bits_estimated = true;
    verdict.notes.emplace_back(
        "No model reproduces the result: the bits are estimated from the size of the errors, and a "
        "small bug could give the same.");
  } else if (tested.rules_out_rounding()) {
    verdict.kind = VerdictKind::not_rounding;
    verdict.notes.emplace_back("No known fault reproduces the result.");
  } else if (doubtful) {
    verdict.notes.emplace_back(
        "The worst-case bound allows these errors, but they are larger than any order of addition "
        "that was tried gives on these inputs. A bug is not ruled out.");
  } else {
    add_arithmetic_hypotheses(tested, verdict);
    if (tested.beyond_probabilistic > 0) {
      verdict.notes.emplace_back(
          "Only rounding errors that line up, as they do for equal or tiny terms, pass the "
          "probabilistic bound.");
    }
  }
}

void decide(const ResultUnderTest& tested, Verdict& verdict) {
  if (const FaultCandidates fitting = explanations(tested); !fitting.empty()) {
    adopt(fitting, verdict);
    if (!tested.rules_out_rounding()) {
      verdict.notes.emplace_back(
          "The worst-case bound would allow these errors, but the hypothesis predicts them.");
    }
    return;
  }
  const auto format = tested.is_suspect() ? storage_format(tested) : std::nullopt;
  if (!format || !decide_stored(tested, *format, verdict)) decide_by_bounds(tested, verdict);
}

/// Adds a warning to a verdict of rounding if the bounds are so wide that any result would pass.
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
  const ResultUnderTest tested(reference, result, precision);
  Verdict verdict = survey(tested);
  decide(tested, verdict);
  for (Hypothesis& hypothesis : verdict.hypotheses) {
    if (hypothesis.outputs_matched == 0) hypothesis.outputs_matched = verdict.outputs;
  }
  note_wide_bounds(verdict);
  return verdict;
}

}  // namespace fpmatrix::verdict
