#include "driver/attribute/significance/verdicts.hpp"

#include "driver/attribute/program/wording.hpp"
#include "driver/subject/program/fields.hpp"

namespace fpmatrix::explain {
namespace {

using plan::RoundingShare;
using program::OutputPlace;

constexpr std::size_t most_outputs_listed = 500;

struct Judged {
  OutputPlace place;
  const OutputNoise::Number* number = nullptr;  ///< Null for a change that has no size.
  double difference = 0;
  RoundingVerdict verdict = RoundingVerdict::within;
  bool is_from_other = false;  ///< True if only B's own rounding explains it.

  [[nodiscard]] double spreads() const {
    return number != nullptr ? number->floor.spreads_in(difference) : 0;
  }
  bool operator<(const Judged& other) const {
    return std::pair(verdict, spreads()) < std::pair(other.verdict, other.spreads());
  }
};

/// Returns whether rounding, at random or all one way, moves the number about as far.
bool can_reach(const OutputNoise::Number* number, double difference) {
  return number != nullptr && (number->floor.spreads_in(difference) <= noise::within_spreads ||
                               difference <= 2 * number->directed);
}

/// Returns the verdict on an output that no perturbed run has moved.
RoundingVerdict verdict_if_unmoved(const NoiseEvidence& evidence) {
  // One rounding that decides the output is missed by so many runs once in 65,536 times.
  constexpr int fewest_samples = 16;
  return evidence.own.samples() >= fewest_samples && !evidence.is_coarse ? RoundingVerdict::beyond
                                                                         : RoundingVerdict::unknown;
}

void judge_number(Judged& output, const NoiseEvidence& evidence) {
  const noise::NoiseFloor& floor = output.number->floor;
  output.verdict = floor.judge(output.difference);
  if (floor.spread() == 0) output.verdict = std::min(output.verdict, verdict_if_unmoved(evidence));
  if (output.verdict == RoundingVerdict::within ||
      evidence.share_at(output.place) == RoundingShare::none)
    return;
  // B's rounding excuses a loss of accuracy only if B does the same operations, or A has no error.
  const bool asks_other =
      evidence.other != nullptr &&
      (evidence.share_at(output.place) == RoundingShare::only || floor.spread() == 0);
  const bool is_reached = can_reach(output.number, output.difference);
  output.is_from_other = !is_reached && asks_other &&
                         can_reach(evidence.other->number_at(output.place), output.difference);
  if (is_reached || output.is_from_other) output.verdict = RoundingVerdict::within;
}

void judge_change(Judged& output, const program::Change& change, const NoiseEvidence& evidence) {
  if (evidence.own.has_crossed(change)) return;
  output.is_from_other = evidence.other != nullptr && evidence.other->has_crossed(change);
  if (output.is_from_other) return;
  output.verdict = evidence.own.has_moved(change.place) ? RoundingVerdict::unknown
                                                        : verdict_if_unmoved(evidence);
}

/// Returns every number of the output, and every other change, in order.
std::vector<Judged> judge_each(const experiment::AllDigits& outputs,
                               const NoiseEvidence& evidence) {
  std::vector<Judged> judged;
  program::Changes changes = outputs.changes(outputs.of_b());
  const program::Places changed = program::places_of(changes);
  outputs.of_a().pair_numbers(
      outputs.of_b(), [&](const OutputPlace& place, std::string_view a, std::string_view b) {
        Judged output{place, evidence.own.number_at(place)};
        if (output.number == nullptr) return;
        if (changed.contains(place)) {
          const auto of_a = program::finite_value(a);
          const auto of_b = program::finite_value(b);
          if (!of_a || !of_b) return;
          output.difference = static_cast<double>(std::fabs(*of_a - *of_b));
        }
        judge_number(output, evidence);
        if (output.difference > 0 || output.number->floor.largest_harmless() > 0)
          judged.push_back(output);
      });
  for (const program::Change& change : changes) {
    if (change.relative == program::Change::not_comparable ||
        evidence.own.number_at(change.place) == nullptr)
      judge_change(judged.emplace_back(Judged{change.place}), change, evidence);
  }
  for (Judged& output : judged) {
    // The runs can miss a rare case, and these causes are known to be rounding.
    if (evidence.share_at(output.place) == RoundingShare::only)
      output.verdict = std::min(output.verdict, RoundingVerdict::unknown);
  }
  std::stable_sort(judged.begin(), judged.end(),
                   [](auto& one, auto& other) { return one.place < other.place; });
  return judged;
}

WeighedOutput weighed(const Judged& judged, const program::OutputDifference& output) {
  WeighedOutput result{output, judged.verdict, judged.number != nullptr};
  if (judged.number == nullptr) return result;
  const noise::NoiseFloor& floor = judged.number->floor;
  result.difference = judged.difference;
  result.spread = floor.spread();
  result.spreads = judged.spreads();
  result.trusted_digits = floor.trusted_digits();
  result.tolerance = floor.tolerance();
  return result;
}

std::string reason_for(const WeighedOutput& worst, bool is_from_other,
                       const NoiseEvidence& evidence) {
  if (worst.verdict == RoundingVerdict::within) {
    return is_from_other ? "B moves as much when only its roundings change, though A does not"
                         : "the result moves as much when only the roundings change";
  }
  const std::string place = where(worst.output);
  if (!worst.is_number && evidence.own.has_moved(worst.output.place))
    return fmt::format("rounding changes {} too, but the size of that change cannot be seen",
                       place);
  if (worst.spread == 0)
    return fmt::format("{} differs, and rounding did not move it in {}", place,
                       counted(evidence.own.samples(), "run"));
  if (worst.spreads <= noise::within_spreads)
    return fmt::format("rounding moves {} either far more than this, or far less", place);
  return fmt::format("{} differs {:.{}g} times more than rounding moves it", place, worst.spreads,
                     worst.spreads < 1000 ? 3 : 2);
}

}  // namespace

Significance judge_outputs(const experiment::AllDigits& outputs, const NoiseEvidence& evidence) {
  const std::vector<Judged> judged = judge_each(outputs, evidence);
  Significance result{.verdict = RoundingVerdict::within,
                      .samples = evidence.own.samples(),
                      .is_coarse = evidence.is_coarse,
                      .compared = judged.size(),
                      .findings = evidence.own.findings()};
  const std::size_t stretch = judged.size() / most_outputs_listed + 1;
  std::map<OutputPlace, const Judged*> listed;
  program::Places places;
  for (auto start = judged.begin(); start != judged.end();) {
    const auto end = start + std::min<std::ptrdiff_t>(stretch, judged.end() - start);
    const Judged& worst = *std::max_element(std::exchange(start, end), end);
    listed[worst.place] = &worst;
    places.insert(worst.place);
  }
  const Judged* worst = nullptr;
  for (const program::OutputDifference& output : outputs.of_a().describe(outputs.of_b(), places)) {
    const Judged* one = listed.at(output.place);
    result.outputs.push_back(weighed(*one, output));
    if (worst != nullptr && !(*worst < *one)) continue;
    worst = one;
    result.worst = result.outputs.back();
  }
  if (worst == nullptr) return result;
  result.verdict = std::max_element(judged.begin(), judged.end())->verdict;
  const bool needs_other =
      std::any_of(judged.begin(), judged.end(), std::mem_fn(&Judged::is_from_other));
  result.reason = reason_for(*result.worst, needs_other, evidence);
  return result;
}

}  // namespace fpmatrix::explain
