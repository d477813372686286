#include "driver/attribute/significance/output_noise.hpp"

#include "driver/subject/program/fields.hpp"

namespace fpmatrix::explain {

using program::Change;
using program::OutputPlace;

OutputNoise::OutputNoise(const experiment::AllDigits& outputs, const program::Run& unperturbed)
    : outputs_(outputs),
      own_changes_(outputs.changes(unperturbed)),
      own_ending_(unperturbed.ending) {
  outputs.of_a().pair_numbers(
      unperturbed, [&](const OutputPlace& place, auto, std::string_view own) {
        const auto value = program::finite_value(own);
        if (value && !outputs.is_noise(place))
          numbers_.push_back(
              {place, *value, {static_cast<double>(*value), program::last_digit_of(own)}});
      });
}

void OutputNoise::add(const program::Run& run, bool is_directed) {
  const program::Changes changes = outputs_.changes(run);
  program::Changes crossed;
  std::set_symmetric_difference(own_changes_.begin(), own_changes_.end(), changes.begin(),
                                changes.end(), std::back_inserter(crossed));
  std::erase_if(crossed,
                [](const Change& change) { return change.relative != Change::not_comparable; });
  const bool is_cut_short = !run.finished || (run.crashed && run.ending != own_ending_);
  // Of a run that was cut short, only the ending counts.
  if (is_cut_short) crossed = program::only_at(crossed, {OutputPlace{}});
  // Text that becomes a third text, as a digest does, has moved but has not become A's.
  const program::Places still_changed =
      program::places_of(program::only_at(changes, program::places_of(crossed)));
  for (const Change& change : crossed) {
    const bool is_own = std::binary_search(own_changes_.begin(), own_changes_.end(), change);
    if (!is_own || change.place.field != OutputPlace::text || !still_changed.contains(change.place))
      crossed_.insert(change);
  }
  moved_.merge(program::places_of(crossed));
  ++runs_;
  if (run.ending != own_ending_) ++failures_[run.timed_out ? "no end in time" : run.ending];
  if (is_cut_short) return;
  runs_with_other_text_ += crossed.empty() || run.ending != own_ending_ ? 0 : 1;
  samples_ += is_directed ? 0 : 1;
  auto number = numbers_.begin();
  outputs_.of_a().pair_numbers(run, [&](const OutputPlace& place, auto, std::string_view text) {
    if (number == numbers_.end() || number->place != place) return;
    if (const auto value = program::finite_value(text)) {
      const auto distance = static_cast<double>(std::fabs(*value - number->value));
      is_directed ? void(number->directed = std::max(number->directed, distance))
                  : number->floor.add(distance);
    }
    ++number;
  });
}

const OutputNoise::Number* OutputNoise::number_at(const OutputPlace& place) const {
  const auto found = std::partition_point(
      numbers_.begin(), numbers_.end(), [&](const Number& number) { return number.place < place; });
  return found != numbers_.end() && found->place == place ? &*found : nullptr;
}

bool OutputNoise::has_crossed(const Change& change) const {
  // Lines that come and go follow the length of a loop, which need not be the very same.
  const OutputPlace& place = change.place;
  const bool is_about_length =
      place.stream >= 0 &&
      (place.line == 0 || (place.field == OutputPlace::text && change.value == 0));
  return crossed_.contains(change) ||
         (is_about_length && has_moved({place.stream, 0, OutputPlace::line_count}));
}

Strings OutputNoise::findings() const {
  Strings findings;
  for (const auto& [ending, count] : failures_) {
    findings.push_back(
        fmt::format("rounding alone made {} of {} runs fail ({})", count, runs_, ending));
  }
  if (runs_with_other_text_ > 0) {
    findings.push_back(
        fmt::format("rounding alone changed the text, and not just its numbers, in {} of {} runs",
                    runs_with_other_text_, runs_));
  }
  return findings;
}

}  // namespace fpmatrix::explain
