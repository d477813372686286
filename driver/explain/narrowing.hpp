#pragma once

#include "driver/explain/minimise.hpp"
#include "driver/explain/session.hpp"

namespace fpmatrix::explain {

/// How the output departs from A's when some sources are compiled as in A, and the rest as in B.
struct Mixture {
  Subset from_a;
  program::Changes changes;
};

/// The sources that may still move some output. Where two mixtures agree on an output, it does not
/// come from a source that they take from different sides; so one build halves the candidates of
/// all causes at once.
Subset candidates_left(const Subset& sources, const std::vector<Mixture>& mixtures);

/// A few sources that hold the whole difference: exchanging their objects turns A's output into
/// B's and B's into A's. Nothing if the program is small, or no such few were found.
std::optional<Subset> narrow_to_sources(Session& session);

}  // namespace fpmatrix::explain
