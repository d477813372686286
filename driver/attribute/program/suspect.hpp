#pragma once

#include "driver/attribute/program/common.hpp"

namespace fpmatrix::explain {

/// A cause while it is being worked out: two builds that differ in it alone.
struct Suspect {
  Recipe without;  ///< A, or near it.
  Recipe with;     ///< Nearer B.
  Choices trigger;
  Places moved;
  Strings candidates;  ///< Mechanisms, the likeliest first.
  pin::Lines lines;    ///< Confirmed ones.
  Cause cause;
  pin::Lines listed_under;  ///< With the neighbours that the line table gives their work to.

  bool settled = false;  ///< One experiment has proved its mechanism and its lines.
  /// Its lines were found by run-time switches, and `cause` holds them in order.
  bool is_ranked = false;
  /// Its flags were guessed, so B may hold other mechanisms that its fix happens to undo too.
  bool is_guessed = false;
  std::size_t id = 0;

  /// The one of the two in which the mechanism is at work, and the other.
  [[nodiscard]] const Recipe& loose() const { return cause.in_b ? with : without; }
  [[nodiscard]] const Recipe& strict() const { return cause.in_b ? without : with; }
  [[nodiscard]] bool has_switch() const { return key_of(trigger) != nullptr; }
  [[nodiscard]] bool is_undefined() const { return cause.mechanism == undefined_behaviour; }
};
using Suspects = std::vector<Suspect>;

/// Of these usual starts, those whose mechanisms the code of A and B shows.
std::vector<Start> likely_starts(ProgramExperiments& experiments, CodeView& code,
                                 std::vector<Start> starts);

/// Sets the mechanisms that are in question, and the side on which they are at work.
void weigh_candidates(ProgramExperiments& experiments, CodeView& code, Suspect& suspect);

/// One suspect for each independent trigger; if no flag of A's starts the discrepancy, A and B
/// themselves. `on_found` sees each one as soon as its flags are known.
Suspects find_suspects(ProgramExperiments& experiments, CodeView& code,
                       const std::function<void(const Suspect&)>& on_found);

/// Sets the mechanism from the evidence in the code, on the confirmed lines where there are some.
void name_mechanism(ProgramExperiments& experiments, CodeView& code, Suspect& suspect);

/// Gives lines that show only another of a suspect's mechanisms to a suspect of their own.
void split_by_evidence(ProgramExperiments& experiments, CodeView& code, Suspects& suspects);

/// Leaves a ranked suspect with only these lines. Its functions' effects no longer hold, and go.
void keep_lines(Suspect& suspect, const pin::Lines& lines, const fs::path& folder);

/// Folds each suspect into an earlier one with the same mechanism and some of the same outputs.
void merge_alike(Suspects& suspects);

/// The line, with its text and the path that the user knows it by.
BlamedLine blamed_line(const pin::Line& line, bool confirmed, const fs::path& folder);

}  // namespace fpmatrix::explain
