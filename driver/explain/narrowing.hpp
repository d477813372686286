#pragma once

#include "driver/explain/minimise.hpp"
#include "driver/explain/session.hpp"

namespace fpmatrix::explain {

/// Where each output that differs may come from, learnt from builds that mix A's objects with B's.
/// One build halves the candidates of every output at once.
class Candidates {
 public:
  Candidates(const program::Places& places, const Subset& sources);

  /// The sources to take from A in the next build: half of each output's candidates.
  [[nodiscard]] Subset next_half();

  /// With `half` taken from A, the outputs at `unlike_a` were not A's, and those at `unlike_b` not
  /// B's. False if that rules out too little to be worth a build.
  bool learn(const Subset& half, const program::Places& unlike_a, const program::Places& unlike_b);

  [[nodiscard]] Subset all() const;

 private:
  std::map<Subset, std::vector<program::Place>> outputs_;  ///< By their candidates.
  unsigned misses_ = 0;
};

/// A few sources that hold the whole difference: exchanging their objects turns A's output into
/// B's and B's into A's. Nothing if the program is small, or no such few were found.
std::optional<Subset> narrow_to_sources(Session& session);

}  // namespace fpmatrix::explain
