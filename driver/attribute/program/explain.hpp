#pragma once

#include "driver/attribute/program/explanation.hpp"
#include "driver/experiment/program/program_experiments.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::explain {

struct ExplainRequest : experiment::ProgramPair {
  /// The user named one build, whose host and device disagree; A is its strict twin.
  bool host_against_device = false;
  /// The search ends then. A and B are built and compared however long that takes.
  Deadline::Time deadline = Deadline::Time::max();
  /// Sees what is known each time that more is proved.
  std::function<void(const Explanation&)> on_progress;
};

/// Finds why the two builds print different numbers. All files go under `scratch`; builds that
/// are there from an earlier call are used again. Throws Error if A or B cannot be built or run.
/// At the deadline or after Ctrl-C, it returns what has been proved.
Explanation explain(const ExplainRequest& request, const fs::path& scratch);

/// Makes A the strict twin of B.
void compare_with_strict_twin(ExplainRequest& request);

/// The build, with the flags that make it compute as the source is written.
program::Build strict_twin(const program::Build& build, const program::Program& program);

}  // namespace fpmatrix::explain
