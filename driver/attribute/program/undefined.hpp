#pragma once

#include "driver/attribute/program/common.hpp"
#include "driver/attribute/program/diagnostics.hpp"
#include "driver/attribute/program/suspect.hpp"

namespace fpmatrix::explain {

/// Tells undefined behaviour from rounding. Many programs have some that does no harm, so a
/// warning alone convicts nothing: it has to be tied to the outputs that differ.
class UndefinedCheck {
 public:
  UndefinedCheck(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources)
      : experiments_(experiments), code_(code), edited_sources_(edited_sources) {}

  /// Convicts the suspect if its two builds agree once a flag defines the behaviour.
  void try_defining(Suspect& suspect);
  /// Whether the compiler warns of an uninitialised read that try_defining has not ruled out.
  bool is_in_question(const Suspect& suspect);
  /// Convicts a suspect that rounding does not explain, or whose line a sanitizer reports.
  void try_sanitizers(Suspect& suspect);
  /// The cause, if A's results move between runs because it reads uninitialised variables.
  std::optional<Cause> behind_noise();

  /// What the sanitizers found that has convicted no suspect.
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
