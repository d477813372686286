#pragma once

#include "driver/attribute/program/common.hpp"
#include "driver/attribute/program/diagnostics.hpp"
#include "driver/attribute/program/suspect.hpp"

namespace fpmatrix::explain {

/// Tells undefined behaviour from rounding. Many programs have some that does no harm, so a warning
/// alone proves nothing: it has to be tied to the outputs that differ.
class UndefinedCheck {
 public:
  UndefinedCheck(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources)
      : experiments_(experiments), code_(code), edited_sources_(edited_sources) {}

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
  [[nodiscard]] Strings notes() const;

 private:
  Recipe defined(const Recipe& recipe, const Strings& kinds) const;
  bool agree_when_defined(const Suspect& suspect, const Strings& kinds);
  Diagnostics in_user_files(Diagnostics found) const;
  Diagnostics warned_variables(const Suspect& suspect);
  Diagnostics all_bare_declarations();
  Diagnostics punning(int loosest_level);
  const Diagnostics& sanitizer_findings();
  Diagnostics valgrind_findings(const Suspect& suspect);
  void blame(Cause& cause, const Diagnostics& found, bool confirmed) const;
  void locate_uninitialised(Suspect& suspect, const std::function<bool(const pin::Patch&)>& cures);
  bool confirm_undefined(Suspect& suspect, const std::string& kind);

  ProgramExperiments& experiments_;
  CodeView& code_;
  EditedSources& edited_sources_;
  std::optional<Diagnostics> sanitizer_findings_;
  std::set<std::size_t> tried_;  ///< The ids of suspects that try_defining has seen.
  bool sanitizers_confirmed_ = false;
};

}  // namespace fpmatrix::explain
