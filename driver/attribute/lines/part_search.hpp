#pragma once

#include "driver/attribute/movers.hpp"
#include "driver/attribute/program/common.hpp"
#include "support/minimise.hpp"

namespace fpmatrix::explain {

/// How much a search may spend on detail that it can do without.
class SearchLimit {
 public:
  /// It is spent once there have been `runs` runs, and they have cost `rounds` builds and runs.
  SearchLimit(const ProgramExperiments& experiments, int runs, double rounds);
  [[nodiscard]] bool is_spent() const;

 private:
  const ProgramExperiments& experiments_;
  int last_run_;
  double last_second_;
};

/// Finds the parts of a program that make a loose build print something else than a strict one.
class PartSearch {
 public:
  /// `strict` and `loose` are what the program prints with no part loose, and with all of them.
  PartSearch(ProgramExperiments& experiments, Changes strict, const Changes& loose,
             Mixtures mixtures);

  /// The groups of parts that move the output alone. Unless they are to be `ranked`, a long run
  /// stops at its first difference.
  attribute::Movers movers(const std::vector<Subset>& groups, bool ranked,
                           const std::function<bool(const attribute::Movers&)>& go_on = {});
  /// The fewest other groups that must be strict too, beside the `known` ones, to bring the strict
  /// output back. Nothing if there are none, or if the allowance runs out.
  std::optional<Subset> also_needed(const std::vector<Subset>& groups, const Subset& known,
                                    const SearchLimit* allowance = nullptr);
  /// Nothing if the mixture does not build.
  std::optional<Changes> changes(const Subset& loose_parts);

  /// Whether some mixture did not build, or crashed though neither side does. Such parts disagree
  /// about more than numbers.
  [[nodiscard]] bool has_broken_mixtures() const { return has_broken_mixtures_; }
  /// How many outputs a group moved when it was ranked.
  [[nodiscard]] std::size_t outputs_moved(const Subset& group) const;
  /// The output by which parts are ranked: the worst of those that the two sides differ in.
  [[nodiscard]] const program::OutputPlace& worst() const { return worst_; }

 private:
  std::vector<attribute::Movement> measure(const std::vector<Subset>& mixtures,
                                           const std::vector<bool>& ranked);

  ProgramExperiments& experiments_;
  Changes strict_;
  Mixtures mixtures_;
  program::OutputPlace worst_;
  bool a_side_crashes_;
  bool has_broken_mixtures_ = false;
  std::map<std::pair<Subset, bool>, attribute::Movement> measured_;
  std::map<Subset, std::size_t> outputs_moved_;
};

}  // namespace fpmatrix::explain
