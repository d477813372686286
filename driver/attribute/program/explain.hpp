#pragma once

#include "driver/attribute/program/explanation.hpp"
#include "driver/experiment/program/program_experiments.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::explain {

struct ExplainRequest : experiment::ProgramPair {
  /// True if the user named one build, whose host and device results disagree. A is then that build
  /// with strict flags.
  bool host_against_device = false;
  bool joins_patches = false;  ///< Whether to fill in Explanation::patch.
  /// When to stop the search. A and B are built and compared however long that takes.
  Deadline::Time deadline = Deadline::Time::max();
  /// Called with the partial answer each time that more is proved.
  std::function<void(const Explanation&)> on_progress;
};

/// Finds why the two builds print different numbers. All files go under `scratch`, and builds that
/// an earlier call left there are reused. Throws Error if A or B cannot be built or run. At the
/// deadline or after Ctrl-C, it returns what has been proved.
Explanation explain(const ExplainRequest& request, const fs::path& scratch);

/// Sets A to B with strict flags (see strict_twin).
void compare_with_strict_twin(ExplainRequest& request);

/// Returns the build with the flags that make it compute exactly as the source is written.
program::Build strict_twin(const program::Build& build, const program::Program& program);

}  // namespace fpmatrix::explain
