#pragma once

#include "driver/attribute/device/mismatch.hpp"
#include "driver/attribute/program/common.hpp"

// The searches for a mismatch between a program's host and device results that no flag removes.
// docs/host-and-device.md has the experiments.
namespace fpmatrix::explain {

/// The mismatch that is left, and the build that prints it. Each confirmed cause is undone in that
/// build, so that the next search sees only the rest.
class DeviceSearch {
 public:
  DeviceSearch(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources);

  [[nodiscard]] program::Comparison read(const program::Run& run) const;
  /// Runs a scratch copy with the patch. Returns nothing if it does not build or finish.
  std::optional<program::Comparison> run_patched(const pin::Patch& patch);
  /// Returns whether the run prints no mismatch, or one that is `factor` times smaller.
  [[nodiscard]] bool is_reduced_in(const std::optional<program::Comparison>& run,
                                   double factor) const;
  [[nodiscard]] bool has_fewer_mismatches(const std::optional<program::Comparison>& run) const;
  [[nodiscard]] int count_in(const program::Comparison& run) const;
  /// Undoes a cause from now on, and returns the outputs that this moves.
  Outputs keep(const pin::Patch& patch);
  /// Returns the build with all the patches that are kept.
  Recipe recipe();
  /// Returns the lines of a file of the user's, with those patches.
  [[nodiscard]] Strings lines_of(const fs::path& file) const;
  /// Returns a patch that replaces these lines, on top of those that are kept.
  [[nodiscard]] pin::Patch patch_of(std::map<pin::Line, std::string> texts,
                                    const std::string& summary) const;
  [[nodiscard]] std::set<fs::path> users_files() const;
  [[nodiscard]] const PrintedMismatch& mismatch() const { return mismatch_; }
  [[nodiscard]] const program::Comparison& current_run() const { return run_; }

  ProgramExperiments& experiments;
  CodeView& code;
  EditedSources& edited_sources;

 private:
  [[nodiscard]] double size_in(const program::Comparison& run) const;

  pin::Patch kept_;
  program::Comparison run_;
  PrintedMismatch mismatch_;
};

/// Asks compute-sanitizer for races on shared memory, if the user's kernels use any.
std::optional<Cause> shared_memory_race(DeviceSearch& search, Strings& notes);
/// Looks for an addition that should be atomic, and asks compute-sanitizer for bad accesses.
std::optional<Cause> other_device_fault(DeviceSearch& search);
std::optional<Cause> reduced_precision_inputs(DeviceSearch& search);
/// The cause is only suspected if rounding the functions alike changes nothing.
std::optional<Cause> device_maths_library(DeviceSearch& search);

/// Rounds every maths function alike from now on. Returns the cause to report if a later search
/// succeeds only because of that.
Cause with_maths_rounded_alike(DeviceSearch& search);

struct DeviceOrder {
  std::optional<Cause> cause;
  bool is_whole = false;    ///< True if it accounts for all of the mismatch.
  bool is_refuted = false;  ///< True if the mismatch stays when the sums are exact.
  std::string obstacle;     ///< Why nothing could be tried.
};
DeviceOrder order_of_device_sums(DeviceSearch& search);

}  // namespace fpmatrix::explain
