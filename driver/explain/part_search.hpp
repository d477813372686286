#pragma once

#include "driver/attribute/movers.hpp"
#include "driver/explain/minimise.hpp"
#include "driver/explain/session.hpp"

namespace fpmatrix::explain {

/// Gives a trial for each set of parts. In it those parts compute as in the loose build, and all
/// others as in the strict one. A part is a file, a function, a line or an instruction.
using Mixtures = std::function<std::vector<Trial>(const std::vector<Subset>& loose_parts)>;

Subset all_parts(std::size_t count);

/// How much a search may spend on detail that it can do without.
class Allowance {
 public:
  /// It is spent once there have been `runs` runs, and they have cost `rounds` builds and runs.
  Allowance(const Session& session, int runs, double rounds);
  [[nodiscard]] bool is_spent() const;

 private:
  const Session& session_;
  int last_run_;
  double last_second_;
};

/// Finds the parts of a program that make a loose build print something else than a strict one.
class PartSearch {
 public:
  /// `strict` and `loose` are what the program prints with no part loose, and with all of them.
  PartSearch(Session& session, Changes strict, const Changes& loose, Mixtures mixtures);

  /// The groups of parts that move the output alone. Unless they are to be `ranked`, a long run
  /// stops at its first difference.
  attribute::Movers movers(const std::vector<Subset>& groups, bool ranked,
                           const std::function<bool(const attribute::Movers&)>& go_on = {});
  /// The fewest other groups that must be strict too, beside the `known` ones, to bring the strict
  /// output back. Nothing if there are none, or if the allowance runs out.
  std::optional<Subset> also_needed(const std::vector<Subset>& groups, const Subset& known,
                                    const Allowance* allowance = nullptr);
  /// Nothing if the mixture does not build.
  std::optional<Changes> changes(const Subset& loose_parts);

  /// Whether some mixture did not build, or crashed though neither side does. Such parts disagree
  /// about more than numbers.
  [[nodiscard]] bool has_misfits() const { return has_misfits_; }
  /// How many outputs a group moved when it was ranked.
  [[nodiscard]] std::size_t outputs_moved(const Subset& group) const;
  /// The output by which parts are ranked: the worst of those that the two sides differ in.
  [[nodiscard]] const program::Place& worst() const { return worst_; }

 private:
  std::vector<attribute::Movement> measure(const std::vector<Subset>& mixtures,
                                           const std::vector<bool>& ranked);

  Session& session_;
  Changes strict_;
  Mixtures mixtures_;
  program::Place worst_;
  bool a_side_crashes_;
  bool has_misfits_ = false;
  std::map<std::pair<Subset, bool>, attribute::Movement> measured_;
  std::map<Subset, std::size_t> outputs_moved_;
};

}  // namespace fpmatrix::explain
