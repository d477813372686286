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
  bool weighs = false;  ///< Whether to fill in Explanation::significance and Explanation::trace.
  /// If true, `weighs` gives the verdict more time, and leaves out the trace and the nearer build.
  bool needs_verdict = false;
  /// If false, the search ends with the flags, the mechanisms and the fix.
  bool finds_lines = true;
  bool shows_all_digits = false;  ///< Whether to compare the values behind the printed digits.
  /// When to stop the search. A and B are built and compared however long that takes.
  Deadline::Time deadline = Deadline::Time::max();
  /// Called with the partial answer each time that more is proved.
  std::function<void(const Explanation&)> on_progress;
};

/// Finds why the two builds print different numbers. All files go under `scratch`, and builds that
/// an earlier call left there are reused. Throws Error if A or B cannot be built or run. At the
/// deadline or after Ctrl-C, it returns what has been proved.
Explanation explain(const ExplainRequest& request, const fs::path& scratch);

}  // namespace fpmatrix::explain
