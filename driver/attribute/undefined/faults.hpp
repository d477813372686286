#pragma once

#include "driver/attribute/program/suspect.hpp"
#include "driver/attribute/undefined/diagnostics.hpp"

// Each kind of undefined behaviour has a file here. A conviction needs a witness at a line, and an
// experiment that ties the fault to the outputs that differ. A flag that merely hides the
// difference is not enough, because it may only have blocked an optimisation that rounds.
namespace fpmatrix::explain {

/// The experiments that all kinds share.
class FaultSearch {
 public:
  FaultSearch(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources)
      : experiments(experiments), code(code), edited_sources(edited_sources) {}

  /// Returns the recipe with the flags that the compiler's rules list under these kinds.
  [[nodiscard]] Recipe defined(const Recipe& recipe, const Strings& kinds) const;
  bool agree_when_defined(const Suspect& suspect, const Strings& kinds);
  bool agree_when_patched(const Suspect& suspect, const pin::Patch& patch);
  /// Returns whether the builds still differ when neither may change a rounding.
  bool outlasts_strict_arithmetic(const Suspect& suspect);

  /// Returns the diagnostics in the user's files, with their paths resolved. It keeps only the
  /// innermost such frame of each stack trace.
  [[nodiscard]] Diagnostics in_user_files(Diagnostics found) const;
  /// Returns the user's files that hold the open sources' code.
  std::set<fs::path> open_files();
  /// Returns what A reports when it is built with run-time checks.
  const Diagnostics& sanitizer_findings();
  [[nodiscard]] bool has_run_sanitizers() const { return sanitizer_findings_.has_value(); }

  /// Makes the suspect undefined behaviour at these places. With a `line_proof`, they are
  /// confirmed.
  void convict(Suspect& suspect, const Diagnostics& places, const std::string& line_proof) const;

  ProgramExperiments& experiments;
  CodeView& code;
  EditedSources& edited_sources;

 private:
  std::optional<Diagnostics> sanitizer_findings_;
};

/// Tests whether a patch removes the fault's effect.
using Cure = std::function<bool(const pin::Patch&)>;

// Each of these convicts the suspect and returns true, if its kind of fault is the cause.
bool convict_uninitialised_local(FaultSearch& search, Suspect& suspect);
bool convict_missing_save(FaultSearch& search, Suspect& suspect);
/// `reader` is a build that reads the memory, which an optimised one may not.
bool convict_uninitialised_heap(FaultSearch& search, Suspect& suspect, const Recipe& reader,
                                const Cure& cures);
bool convict_type_punning(FaultSearch& search, Suspect& suspect);
bool convict_aliased_arguments(FaultSearch& search, Suspect& suspect);
bool convict_signed_overflow(FaultSearch& search, Suspect& suspect);
/// Convicts for what a sanitizer or Valgrind reports, such as an index out of bounds.
bool convict_reported_fault(FaultSearch& search, Suspect& suspect);

/// Returns the variables that the compilers warn may be read uninitialised.
Diagnostics warned_variables(FaultSearch& search, const Suspect& suspect);
/// Convicts at the fewest local variables whose initialisation cures, or else at those that the
/// compiler warns of. Returns false if there are none.
bool locate_uninitialised(FaultSearch& search, Suspect& suspect, const Cure& cures);

}  // namespace fpmatrix::explain
