#pragma once

#include "driver/attribute/movers.hpp"
#include "driver/attribute/program/common.hpp"
#include "support/minimise.hpp"

namespace fpmatrix::explain {

/// Limits the runs and time that a search spends on optional detail.
class SearchLimit {
 public:
  /// The limit is spent once `runs` more runs have been made, and they have taken `rounds` rounds
  /// of processor time, or 5 seconds if that is more.
  SearchLimit(const ProgramExperiments& experiments, int runs, double rounds);
  [[nodiscard]] bool is_spent() const;

 private:
  const ProgramExperiments& experiments_;
  int last_run_;
  double last_second_;
};

/// Finds the parts of a program that make a loose build's output differ from a strict one's.
class PartSearch {
 public:
  /// `strict` and `loose` are what the program prints with no part loose, and with all of them.
  PartSearch(ProgramExperiments& experiments, Changes strict, const Changes& loose,
             Mixtures mixtures);

  /// Returns the groups of parts that move the output alone. Unless they are to be `ranked`, a long
  /// run stops at its first difference.
  attribute::Movers movers(const std::vector<Subset>& groups, bool ranked,
                           const std::function<bool(const attribute::Movers&)>& go_on = {});
  /// Bisects for the fewest groups, beside the `known` ones, that must also be strict to restore
  /// the strict output. Returns nothing if the search fails or the limit is spent.
  std::optional<Subset> also_needed(const std::vector<Subset>& groups, const Subset& known,
                                    const SearchLimit* limit = nullptr);
  /// Returns the changes with only these parts loose, or nothing if that does not build.
  std::optional<Changes> changes(const Subset& loose_parts);

  /// Returns whether some mixture did not build, or crashed though neither A nor B does. The parts
  /// of the two builds are then incompatible.
  [[nodiscard]] bool has_broken_mixtures() const { return has_broken_mixtures_; }
  /// Returns how many outputs a group moved when it was ranked.
  [[nodiscard]] std::size_t outputs_moved(const Subset& group) const;
  /// Returns the output by which parts are ranked: the worst of those in which the builds differ.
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
