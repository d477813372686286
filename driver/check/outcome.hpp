#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/attribute/program/explanation.hpp"
#include "driver/check/moves.hpp"

namespace fpmatrix::check {

enum class ChangeStatus { suspected, confirmed, cleared };

/// Something that has changed since the baseline was recorded.
struct InputChange {
  std::string kind;  ///< "compiler", "flags", "source", "headers", "inputs" or "machine".
  std::string detail;
  ChangeStatus status = ChangeStatus::suspected;  ///< Whether it caused the moves.

  [[nodiscard]] bool is_of_build() const { return kind == "compiler" || kind == "flags"; }
};

/// The result of comparing one build with its record.
struct CheckOutcome {
  std::string title;
  Moves moves;
  std::vector<InputChange> changes;
  Strings proofs;  ///< The experiments that confirmed or cleared the changes.
  std::vector<explain::BlamedLine> edits;  ///< Changed source lines.
  /// Compares the recorded build (A) with today's.
  std::optional<explain::Explanation> explanation;
  Strings notes;

  [[nodiscard]] bool moved() const { return moves.count > 0; }
};

/// The results of one run of `fpmatrix check`.
struct Report {
  std::string baseline;
  std::vector<CheckOutcome> outcomes;
  std::string trouble;  ///< The error that stopped the check, or empty.
};

}  // namespace fpmatrix::check
