#pragma once

#include "driver/attribute/program/common.hpp"

namespace fpmatrix::explain {

/// A cause that is still being tested, with two builds that differ in it alone.
struct Suspect {
  Recipe without;  ///< A, or a build close to A.
  Recipe with;     ///< A build closer to B.
  Choices trigger;
  Places moved;
  Strings candidates;  ///< Mechanisms, the likeliest first.
  pin::Lines lines;    ///< The confirmed lines.
  Cause cause;
  pin::Lines listed_under;  ///< `lines`, and the neighbours that their code is listed under.

  bool settled = false;  ///< One experiment has proved its mechanism and its lines.
  /// True if its lines were found by run-time switches, and `cause` holds them in order.
  bool is_ranked = false;
  /// True if its flags were guessed. B may then have other mechanisms that its fix also undoes.
  bool is_guessed = false;
  std::size_t id = 0;
  bool is_reversal_tried = false;
  bool is_named = false;  ///< A reversal has proved its mechanism.

  /// These return the build in which the mechanism acts, and the other build.
  [[nodiscard]] const Recipe& loose() const { return cause.in_b ? with : without; }
  [[nodiscard]] const Recipe& strict() const { return cause.in_b ? without : with; }
  /// Returns whether the search for its lines may go on.
  [[nodiscard]] bool is_open() const { return !settled && !is_ranked; }
  [[nodiscard]] bool has_switch() const { return key_of(trigger) != nullptr; }
  [[nodiscard]] bool is_undefined() const { return cause.mechanism == undefined_behaviour; }
};
using Suspects = std::vector<Suspect>;

/// Returns those of `starts` whose mechanism shows as a difference between the code of A and B.
std::vector<Start> likely_starts(ProgramExperiments& experiments, CodeView& code,
                                 std::vector<Start> starts);

/// Sets the suspect's candidate mechanisms, and the build in which they act.
void weigh_candidates(ProgramExperiments& experiments, CodeView& code, Suspect& suspect);

/// Returns one suspect for each independent trigger. If no edit of A's flags starts the difference,
/// the only suspect is A against B. `on_found` gets each suspect as soon as its flags are known.
Suspects find_suspects(ProgramExperiments& experiments, CodeView& code,
                       const std::function<void(Suspect&)>& on_found);

/// Returns B's differing outputs that none of the suspects moves.
Places outputs_without_cause(ProgramExperiments& experiments, const Suspects& suspects);

/// Returns B against B without one mechanism, if that gives these outputs A's values. A flag may
/// act in B's compiler and do nothing in A's.
std::optional<Suspect> suspect_within_b(ProgramExperiments& experiments, CodeView& code,
                                        const Places& outputs);

/// Returns whether the suspect's flags take optimisation away, so that a mechanism which needs no
/// other flag acts in A.
bool is_less_optimised(ProgramExperiments& experiments, const Suspect& suspect);

/// Keeps only these lines of a ranked suspect. It clears the functions, whose effects are no longer
/// valid.
void keep_lines(Suspect& suspect, const pin::Lines& lines, const fs::path& folder);

/// Returns the line with its text, and with its path as it is shown to the user.
BlamedLine blamed_line(const pin::Line& line, bool confirmed, const fs::path& folder);

}  // namespace fpmatrix::explain
