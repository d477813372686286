#include "driver/subject/program/scripted_clock.hpp"

#include <cmath>
#include <ctime>

#include "driver/subject/program/fields.hpp"

namespace fpmatrix::program {
namespace {

/// The slow clock moves every timer, but may make a program reach its own time limit. The fast one
/// hardly advances.
enum class Pace { fast, slow };

RunOptions with_scripted_clock(int side, Pace pace) {
  // Each start differs from now in every field, from the year to the second. It lies in the past,
  // so that a wait until a scripted time ends.
  const auto ago = [](long days, long hours, long minutes) {
    return std::time(nullptr) - ((days * 24 + hours) * 60 + minutes) * 60 - 31;
  };
  // Both uptimes lie between the same powers of two, so that durations are rounded alike.
  // The offset changes a seed that is taken from any clock, but hardly the clock's reading.
  return {
      .environment = {{"FPMATRIX_CLOCK",
                       fmt::format("{} {} {} {}", side == 0 ? ago(400, 13, 17) : ago(802, 7, 43),
                                   side == 0 ? 1024 : 1501, side == 0 ? 0 : 37,
                                   pace == Pace::slow ? 1 : 0)}},
      .preloaded = "fpmatrix-clock.so"};
}

/// Returns whether the clock changed how the program ends, or how many lines it prints.
bool changes_course(const Changes& changes) {
  return std::any_of(changes.begin(), changes.end(), [](const Change& change) {
    return change.place.line == 0 && change.place.stream <= 0;
  });
}

/// Returns whether the run changed a steady number with many digits. That is a result, because a
/// timer so precise would have moved between real runs.
bool changes_a_result(const Comparison& comparison, const Changes& steady) {
  constexpr int most_digits_of_steady_timer = 4;
  return std::any_of(steady.begin(), steady.end(), [&](const Change& change) {
    const std::string_view number = comparison.number_at(change.place);
    return is_fractional(number) && needed_digits(number) > most_digits_of_steady_timer;
  });
}

/// Returns whether a timer, or a rate, shows this value when no time has passed.
bool is_at_rest(std::string_view number) {
  const auto from_zero = relative_difference("0", number);
  return !number.empty() && from_zero.value_or(0) == 0;
}

/// Returns whether two scripted runs give nearly one value, and far from that of the real run. A
/// data race or a random seed can repeat a result by chance, but changes it far less than the
/// clock.
bool is_same_duration(const Change& one, const Change& other, bool moves_by_itself) {
  constexpr double closeness = 1e-3;
  const double distance = std::fabs(one.relative);
  if (one == other) return distance >= closeness || !moves_by_itself;
  return one.place == other.place && distance >= closeness && distance < 1 &&
         std::fabs(one.relative - other.relative) <= closeness * std::min(distance, 1 - distance);
}

}  // namespace

ClockEffects find_clock_effects(const Comparison& comparison, const Places& moved,
                                const Changes& of_b, const RunSide& run) {
  const auto changes_with = [&](int side, Pace pace) {
    return comparison.changes(run(side, with_scripted_clock(side, pace)));
  };
  Pace pace = Pace::slow;
  Changes of_a = changes_with(0, pace);
  if (changes_course(of_a) || changes_a_result(comparison, except_at(of_a, moved))) {
    of_a = changes_with(0, pace = Pace::fast);
    if (changes_course(of_a)) return {};
  }
  // A count that the slow clock cuts short is as before with the fast one. So is a timer at rest,
  // but then B's has to come to rest too.
  Places doubtful = pace == Pace::slow ? places_of(except_at(of_a, moved)) : Places();
  const std::size_t at_rest = std::erase_if(
      doubtful, [&](const OutputPlace& place) { return is_at_rest(comparison.number_at(place)); });
  if (!doubtful.empty()) {
    for (const Change& change : changes_with(0, Pace::fast)) doubtful.erase(change.place);
  }
  of_a = except_at(std::move(of_a), doubtful);
  const Changes steady_in_b = only_at(of_b, places_of(except_at(of_a, moved)));
  if (at_rest > 0 && !steady_in_b.empty()) {
    Changes not_at_rest = only_at(changes_with(1, Pace::fast), places_of(steady_in_b));
    std::erase_if(not_at_rest, [&](const Change& change) {
      const std::string_view number = comparison.number_at(change.place);
      return !is_at_rest(number) || !std::binary_search(of_b.begin(), of_b.end(), change);
    });
    of_a = except_at(std::move(of_a), places_of(not_at_rest));
  }
  ClockEffects effects{places_of(of_a)};
  if (of_a.empty()) return effects;
  const Changes scripted_b = changes_with(1, pace);
  for (const Change& change : of_a) {
    const auto in_b =
        std::partition_point(scripted_b.begin(), scripted_b.end(),
                             [&](const Change& other) { return other.place < change.place; });
    if (in_b != scripted_b.end() && is_same_duration(change, *in_b, moved.contains(change.place)))
      effects.durations.insert(change.place);
  }
  return effects;
}

RunOptions with_equal_clocks() {
  return {.environment = {{"FPMATRIX_CLOCK", "1000000000 1024 0 0"}},
          .preloaded = "fpmatrix-clock.so"};
}

Limits scripted_limits(const Run& real) {
  Limits limits = limits_from(real, 20, 2);
  limits.seconds = 5 + 20 * real.seconds;
  return limits;
}

}  // namespace fpmatrix::program
