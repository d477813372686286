#pragma once

#include "driver/attribute/program/common.hpp"
#include "support/minimise.hpp"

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

/// The paths that the user knows these sources by.
Strings shown_paths(const ProgramExperiments& experiments, const Subset& sources);

/// `base`, with these sources compiled as in `other`.
Recipe mixed(Recipe base, const Subset& sources, const Recipe& other);

/// The sources whose objects must be taken from `strict` for `loose` to print what `strict`
/// prints. Each question is a link and a run. Nothing if the objects do not mix, or do not suffice.
std::optional<Subset> sources_to_exchange(ProgramExperiments& experiments, const Recipe& loose,
                                          const Recipe& strict);
/// Those, and the ones that it takes to turn `strict` into `loose` as well.
std::optional<Subset> sources_that_matter(ProgramExperiments& experiments, const Recipe& loose,
                                          const Recipe& strict);

/// The sources that hold the whole difference: exchanging their objects turns A's output into
/// B's and B's into A's. Nothing if the program is small, or if it takes all of them.
std::optional<Subset> narrow_to_sources(ProgramExperiments& experiments);

/// Whether the sources are so long that each compilation counts.
bool has_much_code(const ProgramExperiments& experiments);

}  // namespace fpmatrix::explain
