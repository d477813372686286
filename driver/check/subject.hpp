#pragma once

#include <functional>
#include <optional>
#include <string>

#include "driver/check/outcome.hpp"

namespace fpmatrix::check {

/// A build as it is today.
struct ObservedBuild {
  Record record;
  std::string failure;  ///< How the run ended, if badly.
  std::string errors;   ///< What such a run said.
  std::vector<RecordedOutputs> repeats;
};

/// Whether a run has certain results.
using Holds = std::function<bool(const ObservedBuild&)>;

/// What is gated: a program, or kernels.
class CheckedSubject {
 public:
  virtual ~CheckedSubject() = default;

  /// "program" or "kernels".
  [[nodiscard]] virtual std::string kind() const = 0;
  /// Whether it can be built with no build named.
  [[nodiscard]] virtual bool has_own_build() const { return false; }
  /// Takes a build as the user typed it, and returns its name in a baseline.
  virtual std::string add_build(const std::string& build) = 0;
  /// Of the outputs whose format is known.
  [[nodiscard]] virtual std::map<std::string, host_ref::Format> formats() const { return {}; }

  /// Builds and runs. With `repeat` that run is joined by others, and timings are masked.
  /// Throws Error if the build fails.
  virtual ObservedBuild observe(const std::string& build, bool repeat) = 0;
  /// Today's source in the recorded build. Throws Error if that can no longer be made.
  virtual ObservedBuild observe_recorded(const Record& then, const Record& now) = 0;
  /// Adds why the recorded build and today's differ, given tests for what each prints now.
  /// May throw Error.
  virtual void explain_builds(const Record& then, const Record& now, const Holds& as_then,
                              const Holds& as_now, CheckOutcome& outcome) = 0;
  /// Narrows `outcome.edits`, the changed lines. Returns whether they are proved to be the cause.
  virtual bool narrow_edits(const Record& /*now*/, const Facts& /*recorded_sources*/,
                            const Holds& /*holds*/, CheckOutcome& /*outcome*/) {
    return false;
  }
};

}  // namespace fpmatrix::check
