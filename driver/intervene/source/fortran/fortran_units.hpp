#pragma once

#include "driver/intervene/source/fortran/fortran_expressions.hpp"

namespace fpmatrix::fortran {

/// Tracks the program units and constructs of a source, to find where USE statements and IF
/// constructs may be inserted.
class UnitTracker {
 public:
  enum class Start { none, before, after };

  /// Reads the next statement. Returns whether the body of a procedure or a main program starts
  /// before or after it.
  Start next(TokenSpan statement);
  /// Returns whether the last statement may be wrapped in an IF construct that takes its label.
  [[nodiscard]] bool fits_in_if_construct() const { return fits_in_if_construct_; }
  /// Returns whether the declarations of the last statement's unit have ended.
  [[nodiscard]] bool is_executable() const { return is_executable_; }

 private:
  Start follow_units(TokenSpan statement, const std::string& words);
  bool follow_constructs(TokenSpan statement, const std::string& words);

  int depth_ = 0;
  int interfaces_ = 0;
  int masks_ = 0;  ///< The number of open WHERE and FORALL constructs.
  bool expects_procedure_ = true;
  bool is_executable_ = false;  ///< The unit's declarations have ended.
  bool fits_in_if_construct_ = false;
  std::set<long> loop_ends_;  ///< The labels that DO statements name.
};

/// Returns the numeric arrays and functions that a source declares, and the arrays that it assigns
/// to.
OwnNames own_names_in(const std::vector<LogicalLine>& lines);

}  // namespace fpmatrix::fortran
