#include <cmath>
#include <deque>

#include "driver/attribute/program/suspect.hpp"
#include "driver/attribute/program/wording.hpp"
#include "driver/attribute/runs/parallel_causes.hpp"
#include "support/error.hpp"

namespace fpmatrix::explain {
namespace {

using SumPlaces = std::vector<SumPlace>;

class OrderSearch {
 public:
  explicit OrderSearch(const ParallelRuns& runs) : runs_(runs) {
    for (const Recipe& recipe : runs.recipes) {
      for (const auto& [place, sum] :
           sides_.emplace_back(runs.experiments, runs.code, recipe).sums()) {
        if (place.is_on_device) continue;
        Sum& all = sums_[place];
        if (all.executions > 0) on_both_sides_.insert(place);
        all.executions += sum.executions;
        all.largest = std::max(all.largest, sum.largest);
      }
    }
  }

  OrderFinding run() {
    SumPlaces places;
    for (const auto& [place, sum] : sums_) places.push_back(place);
    // The loop over the terms runs more often than the code that joins the partial sums.
    std::stable_sort(places.begin(), places.end(), [&](auto& one, auto& other) {
      return sums_.at(one).executions > sums_.at(other).executions;
    });
    if (places.empty()) return {.obstacle = "the program's own code has no running sum"};
    const int repeats = runs_.are_unstable ? repeats_to_confirm() : 1;
    if (agree({}, repeats))
      return {.obstacle = "the difference does not show while the additions are observed"};
    std::optional<Cause> found;
    // Rounding the terms where they are made can also make their sum exact. Such a line computes
    // the same in every run, so the search goes on without it.
    constexpr int most_searches = 4;
    for (int search = 0; search < most_searches; ++search) {
      const SumPlaces enough = sums_that_are_enough(places, repeats);
      if (enough.empty()) break;
      const auto is_steady = [&](const SumPlace& place) {
        return contains(enough, place) && !varying_.contains(place);
      };
      SumPlaces varying = enough;
      std::erase_if(varying, is_steady);
      std::erase_if(places, is_steady);
      if (varying.size() == enough.size() || (!varying.empty() && agree(varying, repeats)))
        return {narrowed(varying, repeats)};
      found = cause_at({}, repeats);
    }
    return {found, !found};
  }

 private:
  SumPlaces sums_that_are_enough(const SumPlaces& places, int repeats) {
    // A program may have other code for one thread than for several, to add the same terms.
    SumPlaces on_one_side = sides_.size() > 1 ? places : SumPlaces();
    std::erase_if(on_one_side, [&](auto& place) { return on_both_sides_.contains(place); });
    // A rank sees only its share, so the whole sum may be far larger than any that was seen.
    const bool has_floats =
        std::any_of(places.begin(), places.end(), [](auto& one) { return one.bits == 32; });
    for (const int room : has_floats ? std::vector{2, 7} : std::vector{2}) {
      room_for_floats_ = room;
      if (on_one_side.size() > 1 && agree(on_one_side, repeats)) return on_one_side;
      for (std::size_t count = 1; count < 4 * places.size(); count *= 4) {
        SumPlaces first = select(places, all_parts(std::min(count, places.size())));
        if (agree(first, repeats)) return first;
      }
    }
    return {};
  }

  /// Returns the cause at the fewest of these sums. If finding them takes too long, all are listed
  /// as suspected.
  Cause narrowed(const SumPlaces& enough, int repeats) {
    const Deadline::Time end =
        Deadline::after(std::max(20.0, 5 * runs_.experiments.round_seconds()));
    bool is_in_time = true;
    const auto needed = minimal_items(enough, [&](const SumPlaces& some, const SumPlaces*) {
      is_in_time = is_in_time && std::chrono::steady_clock::now() < end;
      return some.size() == enough.size() || (is_in_time && agree(some, repeats));
    });
    Cause cause = cause_at(needed.value_or(enough), repeats);
    for (BlamedLine& line : cause.lines) line.confirmed &= is_in_time;
    if (!is_in_time)
      cause.notes.emplace_back("these lines are enough together; there was no time to try each");
    return cause;
  }

  [[nodiscard]] int repeats_to_confirm() const {
    constexpr double seconds = 0.5;
    return static_cast<int>(
        std::clamp(seconds / runs_.experiments.slowest_run().seconds, 6.0, 16.0));
  }

  [[nodiscard]] SumPlan plan_for(const SumPlaces& places) const {
    constexpr int room_for_doubles = 12;
    constexpr double most_shares = 1024;
    SumPlan plan;
    for (const SumPlace& place : places) {
      // A sum that may take this one's result must not round it again.
      const Sum& own = sums_.at(place);
      double largest = own.largest;
      for (const SumPlace& other : places) {
        const Sum& later = sums_.at(other);
        const bool share_terms =
            sides_.size() > 1 && !on_both_sides_.contains(place) && !on_both_sides_.contains(other);
        if (share_terms ||
            (later.executions < own.executions && later.largest <= most_shares * own.largest))
          largest = std::max(largest, later.largest);
      }
      plan[place] = grid_exponent(largest, place.bits,
                                  place.bits == 32 ? room_for_floats_ : room_for_doubles);
    }
    return plan;
  }

  /// Returns whether every run adds the same terms at these sums, and prints the same.
  bool agree(const SumPlaces& places, int repeats) {
    const SumPlan plan = plan_for(places);
    // Equal terms may all be rounded to zero, which shows nothing. Another seed rounds them up.
    constexpr std::uint32_t most_seeds = 4;
    std::uint32_t seed = 0;
    SumRun first = sides_.front().run(plan, seed);
    while (!first.keeps_sizes && first.run.finished && ++seed < most_seeds)
      first = sides_.front().run(plan, seed);
    const Changes expected = outputs_of(first.run);
    const auto has_lost_number = [&](const program::Change& change) {
      return change.place.field >= 0 && change.place.line > 0 &&
             change.relative == program::Change::not_comparable;
    };
    if (!first.keeps_sizes || !first.run.finished || first.run.crashed ||
        (!places.empty() && std::any_of(expected.begin(), expected.end(), has_lost_number)))
      return false;
    varying_.clear();
    for (int turn = 1; turn < repeats * std::ssize(sides_); ++turn) {
      SumRun next = sides_[turn % sides_.size()].run(plan, seed);
      if ((next.terms != first.terms && next.terms_by_sum != first.terms_by_sum) ||
          next.run.ending != first.run.ending || outputs_of(next.run) != expected)
        return false;
      for (const SumPlace& place : places) {
        if (next.partial_sums[place] != first.partial_sums[place]) varying_.insert(place);
      }
    }
    return true;
  }

  [[nodiscard]] Changes outputs_of(const program::Run& run) const {
    return program::only_at(runs_.experiments.comparison().changes(run), runs_.outputs);
  }

  [[nodiscard]] Cause cause_at(const SumPlaces& places, int repeats) const {
    Cause cause{.mechanism = "summation-order", .confirmed = true};
    cause.evidence = runs_.are_unstable
                         ? "every run adds the same terms here, in an order that varies"
                         : "both sides add the same terms here, in other groups";
    cause.line_proof =
        fmt::format("with only these additions made exact, in a scratch copy, {}",
                    runs_.are_unstable ? counted(repeats * sides_.size(), "run") + " agree"
                                       : "the difference is gone");
    blame_sums(places, runs_.experiments.program().folder, cause);
    return cause;
  }

  const ParallelRuns& runs_;
  std::deque<ExactSums> sides_;
  std::map<SumPlace, Sum> sums_;
  std::set<SumPlace> on_both_sides_;
  std::set<SumPlace> varying_;  ///< Those whose partial sums differed in the last experiment.
  int room_for_floats_ = 0;
};

}  // namespace

int grid_exponent(double largest, int bits, int room) {
  constexpr int farthest = 1000;
  return std::clamp(std::ilogb(largest) + 1 + room - (bits == 32 ? 24 : 53), -farthest, farthest);
}

void blame_sums(const std::vector<SumPlace>& sums, const fs::path& folder, Cause& cause) {
  pin::Lines seen;
  for (const SumPlace& place : sums) {
    for (const pin::Line& line : place.lines) {
      if (!seen.insert(line).second) continue;
      const BlamedLine& blamed =
          cause.lines.emplace_back(blamed_line(line, place.lines.size() == 1, folder));
      if (blamed.confirmed && !contains(cause.files, blamed.file))
        cause.files.push_back(blamed.file);
    }
  }
}

OrderFinding find_order_of_sums(const ParallelRuns& runs) {
  runs.experiments.progress().begin_stage("making the sums exact");
  try {
    return OrderSearch(runs).run();
  } catch (const Error& error) {
    return {.obstacle = first_error(error.what())};
  }
}

std::optional<Cause> find_order_or_race(const ParallelRuns& runs, Strings& notes) {
  const OrderFinding order = find_order_of_sums(runs);
  std::optional<Cause> cause = order.cause ? order.cause : find_race(runs);
  if (cause && cause->confirmed) return cause;
  notes.push_back(order.is_refuted ? "making the sums exact did not remove the difference"
                                   : "the order of sums was not tested: " + order.obstacle);
  return cause;
}

}  // namespace fpmatrix::explain
