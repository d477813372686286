#pragma once

#include "driver/attribute/program/common.hpp"
#include "support/minimise.hpp"

namespace fpmatrix::explain {

/// How the output differs from A's when some sources are compiled as in A, and the rest as in B.
struct Mixture {
  Subset from_a;
  program::Changes changes;
};

/// Returns the sources that may still move some output. If two mixtures agree on an output, it does
/// not come from a source that they take from different builds. One build therefore halves the
/// candidates for all causes at once.
Subset candidates_left(const Subset& sources, const std::vector<Mixture>& mixtures);

/// Returns the sources' paths as they are shown to the user.
Strings shown_paths(const ProgramExperiments& experiments, const Subset& sources);

/// Returns `base` with these sources compiled as in `other`.
Recipe mixed(Recipe base, const Subset& sources, const Recipe& other);

/// Bisects for the sources whose objects must come from `strict` for `loose` to print what `strict`
/// prints. Each step costs a link and a run. Returns nothing if the objects do not mix, or if
/// exchanging them is not enough.
std::optional<Subset> sources_to_exchange(ProgramExperiments& experiments, const Recipe& loose,
                                          const Recipe& strict);
/// Returns the sources of sources_to_exchange, and also those needed to turn `strict` into `loose`.
std::optional<Subset> sources_that_matter(ProgramExperiments& experiments, const Recipe& loose,
                                          const Recipe& strict);

/// Returns the sources that hold the whole difference: exchanging their objects turns A's output
/// into B's, and B's into A's. Returns nothing if the program is small, or if all sources are
/// needed.
std::optional<Subset> narrow_to_sources(ProgramExperiments& experiments);

/// Returns whether the sources are so long that compiling them is slow.
bool has_much_code(const ProgramExperiments& experiments);

}  // namespace fpmatrix::explain
