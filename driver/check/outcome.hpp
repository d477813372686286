#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/attribute/program/explanation.hpp"
#include "driver/check/moves.hpp"

namespace fpmatrix::check {

enum class ChangeStatus { suspected, confirmed, cleared };

/// Something that is not as it was when the baseline was recorded.
struct InputChange {
  std::string kind;  ///< "compiler", "flags", "source", "headers", "inputs" or "machine".
  std::string detail;
  ChangeStatus standing = ChangeStatus::suspected;  ///< As the cause of the moves.

  [[nodiscard]] bool is_of_build() const { return kind == "compiler" || kind == "flags"; }
};

/// How one build fares against its record.
struct CheckOutcome {
  std::string title;
  Moves moves;
  std::vector<InputChange> changes;
  Strings proofs;                                   ///< The experiments behind their standings.
  std::vector<explain::BlamedLine> edits;           ///< Changed lines of source.
  std::optional<explain::Explanation> explanation;  ///< Of the recorded build (A) against this one.
  Strings notes;

  [[nodiscard]] bool moved() const { return moves.count > 0; }
};

/// All that one run of the gate has to tell.
struct Report {
  std::string baseline;
  std::vector<CheckOutcome> outcomes;
  std::string trouble;  ///< What stopped it, if anything did.
};

}  // namespace fpmatrix::check
