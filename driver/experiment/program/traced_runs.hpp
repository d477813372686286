#pragma once

#include "driver/experiment/program/code_view.hpp"
#include "driver/experiment/program/program_experiments.hpp"
#include "driver/numerics/trace/pairing.hpp"

namespace fpmatrix::experiment {

/// Where a traced instruction is in the user's source.
struct TracedPlace {
  pin::Line line;
  std::string name;  ///< For a function or a conversion, its name.
};

/// A build that records its floating-point operations.
struct TracedBuild {
  Trial trial;
  std::vector<trace::Site> sites;
  std::vector<TracedPlace> places;  ///< One for each site.
  /// Returns the same build without tracing.
  std::function<Trial()> untraced;
};
using TracedPair = std::array<TracedBuild, 2>;  ///< A and B.

/// These throw Error if the builds cannot be made. The first makes one executable of the build that
/// fuses, in which switches stand for the other build. It traces the open sources. The second
/// traces all of A and B as they are.
TracedPair traced_with_switches(ProgramExperiments& experiments, CodeView& code, bool fuses_in_b);
TracedPair traced_separately(ProgramExperiments& experiments, CodeView& code);

/// Runs both builds at once, and compares their traces. Returns nothing unless the builds print
/// what A and B print.
std::optional<trace::PairedTraces> run_traced(ProgramExperiments& experiments,
                                              const TracedPair& builds,
                                              const trace::PairingOptions& options, double seconds);

}  // namespace fpmatrix::experiment
