#pragma once

#include <functional>
#include <optional>
#include <string>

#include "driver/check/outcome.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::check {

/// The result of making and running a build today.
struct ObservedBuild {
  Record record;
  std::string failure;  ///< How the run failed. Empty if it succeeded.
  std::string errors;   ///< The end of a failed run's stderr.
  std::vector<RecordedOutputs> repeats;
};

/// Tests whether a run has the expected results.
using ResultPredicate = std::function<bool(const ObservedBuild&)>;

/// What `check` builds and runs: a program, or kernels.
class CheckedSubject {
 public:
  virtual ~CheckedSubject() = default;

  /// Returns "program" or "kernels".
  [[nodiscard]] virtual std::string kind() const = 0;
  /// Returns whether the subject has a default build, as a project does.
  [[nodiscard]] virtual bool has_own_build() const { return false; }
  /// Takes a build as the user typed it, and returns its name in a baseline.
  virtual std::string add_build(const std::string& build) = 0;
  /// Returns the number format of each output whose format is known.
  [[nodiscard]] virtual std::map<std::string, host_ref::Format> formats() const { return {}; }

  /// Makes later runs print all digits, as far as this build allows. Returns the setting.
  virtual program::Digits show_all_digits(const std::string& /*build*/) {
    return program::Digits::as_written;
  }
  /// Returns Record::tolerances for a build that was just observed. Throws Error if they cannot be
  /// measured.
  virtual RecordedOutputs measure_tolerances(const Record& /*now*/, Deadline::Time /*deadline*/,
                                             Strings& /*notes*/) {
    return {};
  }

  /// Builds and runs the subject. With `repeat`, it runs several times and timings are masked.
  /// Throws Error if the build fails.
  virtual ObservedBuild observe(const std::string& build, bool repeat) = 0;
  /// Builds and runs today's source with the recorded compiler and flags. Throws Error if that
  /// build can no longer be made.
  virtual ObservedBuild observe_recorded(const Record& then, const Record& now) = 0;
  /// Adds to `outcome` why the recorded build and today's differ. `as_then` and `as_now` test for
  /// the results that each gives with today's source. May throw Error.
  virtual void explain_builds(const Record& then, const Record& now, const ResultPredicate& as_then,
                              const ResultPredicate& as_now, CheckOutcome& outcome) = 0;
  /// Narrows `outcome.edits`, the changed lines. Returns whether they are proved to be the cause.
  virtual bool narrow_edits(const Record& /*now*/, const Facts& /*recorded_sources*/,
                            const ResultPredicate& /*holds*/, CheckOutcome& /*outcome*/) {
    return false;
  }
};

}  // namespace fpmatrix::check
