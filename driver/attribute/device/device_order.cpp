#include <cmath>

#include "driver/attribute/device/device_search.hpp"
#include "driver/attribute/program/wording.hpp"
#include "driver/attribute/runs/parallel_causes.hpp"
#include "driver/subject/program/fields.hpp"
#include "support/error.hpp"

namespace fpmatrix::explain {
namespace {

using DeviceSums = std::vector<SumPlace>;

/// What must come to agree: the printed pairs by their index, the complaints, or the unstable
/// outputs.
using Goals = std::set<int>;
constexpr int no_complaints = -1;
constexpr int steady_outputs = -2;

class DeviceOrderSearch {
 public:
  explicit DeviceOrderSearch(DeviceSearch& search)
      : search_(search),
        pairs_(search.mismatch().pairs),
        exact_(search.experiments, search.code, search.recipe()) {
    for (const auto& [place, sum] : exact_.sums())
      (place.is_on_device ? on_device_ : on_host_).push_back(place);
    const auto& sums = exact_.sums();
    std::stable_partition(on_device_.begin(), on_device_.end(),
                          [&](auto& one) { return sums.at(one).is_parallel; });
    std::stable_sort(on_host_.begin(), on_host_.end(), [&](auto& one, auto& other) {
      return sums.at(one).executions > sums.at(other).executions;
    });
    for (int i = 0; i < std::ssize(pairs_); ++i) open_.insert(i);
    // A complaint beside pairs may be about something else, such as the error of a method.
    if (pairs_.empty()) open_.insert(search.mismatch().empty() ? steady_outputs : no_complaints);
  }

  DeviceOrder run() {
    if (on_device_.empty() && on_host_.empty()) return {};
    // All sums share a grid at first. If their sizes are far apart, each gets its own in turn.
    constexpr std::size_t most_tried_alone = 4;
    try_sums(on_host_);
    for (std::size_t i = 0; i < std::min(on_host_.size(), most_tried_alone) && on_host_.size() > 1;
         ++i)
      try_sums({on_host_[i]});
    const std::optional<program::Comparison> exact = exact_host_run();
    if (!blamed_.empty()) {
      for (auto goal = open_.rbegin(); goal != open_.rend() && *goal >= 0; ++goal)
        pairs_.erase(pairs_.begin() + *goal);
      return {cause(exact), open_.empty()};
    }
    if (exact && is_host_at_fault(*exact)) return {cause_on_host(*exact), true};
    return {.is_refuted = has_run_soundly_};
  }

 private:
  struct Grid {
    DeviceSums on_host;
    double largest = 0;
    int room = 0;
    std::uint32_t seed = 0;
  };

  void try_sums(const DeviceSums& on_host) {
    if (open_.empty() || on_device_.empty()) return;
    Grid grid{on_host};
    for (const SumPlace& place : on_host)
      grid.largest = std::max(grid.largest, exact_.sums().at(place).largest);
    if (on_host.empty()) grid.largest = largest_unstable_output();
    if (grid.largest == 0) return;
    // A float total on the host may have stopped growing long before the end.
    for (const int room : on_host.empty() ? std::vector{2, 10, 18} : std::vector{1, 5}) {
      grid.room = room;
      for (const DeviceSums& candidates : candidates_for(on_host)) {
        Goals goals = reached_by(grid, candidates);
        // If the host rounds the inputs to the grid, the device's sum is exact whichever line it
        // is.
        for (const int goal : goals.empty() || on_host.empty() ? Goals() : reached_by(grid, {}))
          goals.erase(goal);
        if (!goals.empty()) return blame(grid, candidates, goals);
      }
    }
  }

  /// An addition that is no sum may be rounded on the device alone, and then spoils the experiment.
  /// So all are tried, then those in the host's formats, and then the surely parallel ones.
  [[nodiscard]] std::vector<DeviceSums> candidates_for(const DeviceSums& on_host) const {
    std::vector<DeviceSums> lists(3, on_device_);
    std::erase_if(lists[1], [&](const SumPlace& one) {
      return std::none_of(on_host.begin(), on_host.end(),
                          [&](auto& host) { return host.bits == one.bits; });
    });
    std::erase_if(lists[2], [&](auto& one) { return !exact_.sums().at(one).is_parallel; });
    std::erase_if(lists, [&](const DeviceSums& list) {
      return list.empty() || list.size() == on_device_.size();
    });
    lists.insert(lists.begin(), on_device_);
    return lists;
  }

  void blame(Grid grid, const DeviceSums& candidates, const Goals& goals) {
    const auto reaches = [&](const Grid& tried, const DeviceSums& on_device) {
      const Goals reached = reached_by(tried, on_device);
      return std::includes(reached.begin(), reached.end(), goals.begin(), goals.end());
    };
    const DeviceSums needed =
        minimal_items(candidates, [&](const DeviceSums& some, const DeviceSums*) {
          return some.size() == candidates.size() || reaches(grid, some);
        }).value_or(candidates);
    const DeviceSums all_on_host = grid.on_host;
    append(blamed_, needed);
    append(partners_, minimal_items(all_on_host, [&](const DeviceSums& some, const DeviceSums*) {
                        grid.on_host = some;
                        return some.size() == all_on_host.size() || reaches(grid, needed);
                      }).value_or(all_on_host));
    std::erase_if(open_, [&](int goal) { return goals.contains(goal); });
  }

  /// Returns the open goals that are reached under two seeds, since one may do so by chance.
  Goals reached_by(Grid grid, const DeviceSums& on_device) {
    constexpr std::uint32_t most_seeds = 6;
    Goals goals = open_;
    int sound_runs = 0;
    for (; sound_runs < 2 && !goals.empty() && grid.seed < most_seeds; ++grid.seed) {
      const SumRun run = run_on(grid, on_device);
      if (!run.run.finished || run.run.crashed) return {};
      if (!run.keeps_sizes) continue;
      ++sound_runs;
      has_run_soundly_ = true;
      const program::Comparison printed = search_.read(run.run);
      std::erase_if(goals, [&](int goal) { return !is_reached(goal, printed, grid, on_device); });
    }
    return sound_runs == 2 ? goals : Goals();
  }

  SumRun run_on(const Grid& grid, const DeviceSums& on_device) {
    DeviceSums all = grid.on_host;
    append(all, on_device);
    int bits = 64;
    for (const SumPlace& place : all) bits = std::min(bits, place.bits);
    SumPlan plan;
    for (const SumPlace& place : all) plan[place] = grid_exponent(grid.largest, bits, grid.room);
    return exact_.run(plan, grid.seed, program::Digits::in_streams);
  }

  bool is_reached(int goal, const program::Comparison& printed, const Grid& grid,
                  const DeviceSums& on_device) {
    const auto is_telling = [&](const program::OutputPlace& place) {
      const auto value = value_at(printed, place);
      return value && (*value != 0 || value_at(search_.current_run(), place) == 0);
    };
    if (goal >= 0) {
      const ResultPair& pair = pairs_[goal];
      return is_telling(pair.host) &&
             value_at(printed, pair.host) == value_at(printed, pair.device);
    }
    const ProgramExperiments& experiments = search_.experiments;
    if (goal == no_complaints)
      return find_mismatch(printed, experiments.noise().incidental).empty();
    const Places& unstable = experiments.noise().results;
    constexpr int repeats = 3;
    for (int turn = 0; turn < repeats; ++turn) {
      if (!program::only_at(printed.changes(run_on(grid, on_device).run), unstable).empty())
        return false;
    }
    return std::all_of(unstable.begin(), unstable.end(), [&](auto& place) {
      return place.field < 0 || place.line == 0 || is_telling(place);
    });
  }

  [[nodiscard]] double largest_unstable_output() const {
    long double largest = 0;
    for (const program::OutputPlace& place : search_.experiments.noise().results) {
      if (place.line > 0 && place.field >= 0)
        largest = std::max(largest, std::fabs(value_at(search_.current_run(), place).value_or(0)));
    }
    return static_cast<double>(largest);
  }

  /// Runs the program with each of these sums of the host rounded only once.
  std::optional<program::Comparison> exact_host_run(const DeviceSums* only = nullptr) {
    if (pairs_.empty() || on_host_.empty()) return std::nullopt;
    SumPlan plan;
    for (const SumPlace& place : only != nullptr ? *only : partners_.empty() ? on_host_ : partners_)
      plan[place] = assembly::compensated;
    const program::Run run = exact_.run(plan, 0).run;
    return run.finished && !run.crashed ? std::optional(search_.read(run)) : std::nullopt;
  }

  /// Some sums have too many terms for any grid. They are confirmed if the host's error is nearly
  /// all of the mismatch.
  [[nodiscard]] bool is_host_at_fault(const std::optional<program::Comparison>& exact) const {
    constexpr double least_shrinking = 1000;
    return search_.is_reduced_in(exact, least_shrinking);
  }

  Cause cause_on_host(const program::Comparison& exact) {
    const DeviceSums needed =
        minimal_items(on_host_, [&](const DeviceSums& some, const DeviceSums*) {
          return is_host_at_fault(exact_host_run(&some));
        }).value_or(on_host_);
    Cause found{
        .mechanism = "summation-order",
        .confirmed = true,
        .evidence = "the host adds one term after another here, and its rounding errors pile up",
        .nearer = nearer_sentence(exact),
        .line_proof =
            "with only this sum rounded once, in a scratch copy, the mismatch is gone or a "
            "thousand times smaller"};
    blame_sums(needed, search_.experiments.program().folder, found);
    describe_pairs(found);
    return found;
  }

  Cause cause(const std::optional<program::Comparison>& exact) {
    const fs::path& folder = search_.experiments.program().folder;
    Cause found{.mechanism = "summation-order",
                .confirmed = true,
                .evidence = "every run adds the same terms here, in an order that varies"};
    found.line_proof = fmt::format(
        "with these additions made exact, in a scratch copy, {}",
        search_.mismatch().empty() ? "all runs agree" : "host and device agree to the last digit");
    blame_sums(blamed_, folder, found);
    describe_pairs(found);
    if (search_.mismatch().empty()) return found;
    Cause on_host;
    blame_sums(partners_, folder, on_host);
    Strings places;
    for (const BlamedLine& line : on_host.lines)
      places.push_back(fmt::format("{}:{}", line.file, line.line));
    found.evidence =
        fmt::format("the device adds in parallel the terms that the host adds in a row, at {}",
                    first_of(places, 2));
    const auto is_wider = [&](const SumPlace& host) {
      return std::all_of(blamed_.begin(), blamed_.end(),
                         [&](auto& device) { return device.bits != host.bits; });
    };
    if (!partners_.empty() && std::all_of(partners_.begin(), partners_.end(), is_wider)) {
      found.evidence +=
          fmt::format(", and in {}", partners_.front().bits == 64 ? "double" : "float");
      if (search_.experiments.noise().results.empty()) found.mechanism = "precision";
    }
    if (exact) found.nearer = nearer_sentence(*exact);
    return found;
  }

  [[nodiscard]] std::string nearer_sentence(const program::Comparison& exact) const {
    const program::Comparison& plain = search_.current_run();
    std::array<int, 2> wins{};
    long double widest = 0;
    std::string example;
    for (ResultPair pair : pairs_) {
      if (!pair.is_labelled && value_at(exact, pair.host) == value_at(plain, pair.host))
        std::swap(pair.host, pair.device);
      const auto truth = value_at(exact, pair.host);
      const auto host = value_at(plain, pair.host);
      const auto device = value_at(plain, pair.device);
      if (!truth || !host || !device || (!pair.is_labelled && truth == host)) continue;
      const long double lead = std::fabs(*host - *truth) - std::fabs(*device - *truth);
      if (lead == 0) continue;
      ++wins[lead > 0 ? 1 : 0];
      if (std::fabs(lead / *truth) <= widest) continue;
      widest = std::fabs(lead / *truth);
      example = fmt::format("the exact sum gives {} at {}:{}", exact.number_at(pair.host),
                            plain.stream_names()[pair.host.stream], pair.host.line);
    }
    if (example.empty()) return "";
    const bool is_device = wins[1] >= wins[0];
    return fmt::format("the {}, in {} of {}; {}", is_device ? "device" : "host",
                       wins[is_device ? 1 : 0], counted(wins[0] + wins[1], "result"), example);
  }

  void describe_pairs(Cause& cause) const {
    constexpr std::size_t most_listed = 20;
    const program::Comparison& plain = search_.current_run();
    Outputs& outputs = cause.outputs = {.count = pairs_.size()};
    cause.has_pairs_as_outputs = !pairs_.empty();
    if (pairs_.empty())
      outputs = search_.experiments.describe_noise(search_.experiments.noise().results);
    for (const ResultPair& pair : pairs_) {
      if (outputs.first.size() == most_listed) break;
      outputs.first.push_back({pair.device, plain.stream_names()[pair.device.stream],
                               std::string(plain.number_at(pair.host)),
                               std::string(plain.number_at(pair.device))});
    }
  }

  DeviceSearch& search_;
  std::vector<ResultPair> pairs_;
  ExactSums exact_;
  DeviceSums on_host_;
  DeviceSums on_device_;
  Goals open_;
  DeviceSums blamed_;
  DeviceSums partners_;  ///< The host's sums that were made exact together with `blamed_`.
  bool has_run_soundly_ = false;
};

}  // namespace

DeviceOrder order_of_device_sums(DeviceSearch& search) {
  search.experiments.progress().begin_stage("making the sums exact");
  try {
    return DeviceOrderSearch(search).run();
  } catch (const Error& error) {
    return {.obstacle = first_error(error.what())};
  }
}

}  // namespace fpmatrix::explain
