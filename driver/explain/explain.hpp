#pragma once

#include "driver/explain/explanation.hpp"
#include "driver/program/workshop.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::explain {

struct Request {
  program::Program program;
  program::Recipe a;
  program::Recipe b;
  program::Leniency leniency;
  /// The user named one build, whose host and device disagree; A is its strict twin.
  bool host_against_device = false;
  int jobs = 1;
  std::map<std::string, program::Built> prebuilt;  ///< By the key of their recipes.
  /// The search ends then. A and B are built and compared however long that takes.
  Deadline::Time deadline = Deadline::Time::max();
  fs::path saved_runs;  ///< If not empty, runs are kept there, and taken from there.
  /// Sees what is known each time that more is proved.
  std::function<void(const Explanation&)> on_progress;
};

/// Finds why the two builds print different numbers. All files go under `scratch`; builds that
/// are there from an earlier call are used again. Throws Error if A or B cannot be built or run.
/// At the deadline or after Ctrl-C, it returns what has been proved.
Explanation explain(const Request& request, const fs::path& scratch);

/// Makes A the strict twin of B.
void compare_with_strict_twin(Request& request);

/// The build, with the flags that make it compute as the source is written.
program::Build strict_twin(const program::Build& build, const program::Program& program);

}  // namespace fpmatrix::explain
