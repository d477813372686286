#pragma once

#include "driver/attribute/undefined/faults.hpp"

namespace fpmatrix::explain {

/// Tells undefined behaviour from rounding. Many programs have some that does no harm, so a warning
/// alone proves nothing: it has to be tied to the outputs that differ.
class UndefinedCheck {
 public:
  UndefinedCheck(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources)
      : search_(experiments, code, edited_sources) {}

  /// Marks the suspect as undefined behaviour if its two builds agree once a flag defines that
  /// behaviour.
  void try_defining(Suspect& suspect);
  /// Returns whether the compiler warns of an uninitialised read that try_defining has not checked.
  bool is_in_question(const Suspect& suspect);
  /// Marks the suspect as undefined behaviour if a sanitizer reports one of its lines, or if a
  /// sanitizer or Valgrind reports anything and rounding does not explain the suspect.
  void try_sanitizers(Suspect& suspect);
  /// Returns the cause if results move between runs because of undefined behaviour, such as an
  /// uninitialised read.
  std::optional<Cause> behind_noise();

  /// Returns a note on a sanitizer report that was not tied to any suspect.
  Strings notes(const std::vector<Cause>& causes);

 private:
  Cure making_builds_agree(const Suspect& suspect);

  FaultSearch search_;
  std::set<std::size_t> tried_;  ///< The ids of suspects that try_defining has seen.
};

}  // namespace fpmatrix::explain
