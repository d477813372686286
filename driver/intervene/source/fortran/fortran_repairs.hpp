#pragma once

#include <map>
#include <optional>

#include "driver/intervene/source/fortran/fortran_expressions.hpp"

// Edits that would mend Fortran's common faults. Each is only a candidate, until a build shows that
// it removes a difference. They return the new text of each line that they change.
namespace fpmatrix::fortran {

using LineEdits = std::map<int, std::string>;

/// A variable that a call passes by reference, while the callee may also reach it in another way.
struct SharedArgument {
  int line = 0;
  std::string name;
  LineEdits passing_a_copy;
};

class RepairableSource {
 public:
  RepairableSource(const std::string& text, const SourceForm& form);

  /// Returns the names in the statement that holds this line.
  [[nodiscard]] Strings names_at(int line) const;
  /// Returns `line` if its statement names the variable. Otherwise returns the line of the first
  /// statement in its procedure that does, other than a declaration.
  [[nodiscard]] int line_using(const std::string& variable, int line) const;
  /// These give a variable of the procedure that holds `line` the SAVE attribute, or the value zero
  /// on entry.
  [[nodiscard]] LineEdits saving(const std::string& variable, int line) const;
  [[nodiscard]] LineEdits zeroing(const std::string& variable, int line) const;
  /// Returns, by line, the edits that fill what each ALLOCATE statement allocates with zeros.
  [[nodiscard]] std::map<int, LineEdits> zeroing_allocations() const;
  /// Holds each subscript of the array, in the statement at `line`, within the array's bounds.
  [[nodiscard]] LineEdits clamping(const std::string& array, int line) const;

  /// Adds the names of the source's procedures, and of its variables in modules and common blocks.
  void add_global_names(OwnNames& procedures, OwnNames& variables) const;
  /// Returns the arguments that a call passes twice, and then those that are global variables.
  [[nodiscard]] std::vector<SharedArgument> shared_arguments(const OwnNames& procedures,
                                                             const OwnNames& globals) const;

 private:
  struct Statement {
    LogicalLine line;
    Tokens tokens;  ///< Without the label.
    bool starts_unit = false;
    bool is_executable = false;
  };

  [[nodiscard]] std::size_t index_at(int line) const;
  [[nodiscard]] std::size_t unit_start(int line) const;
  [[nodiscard]] LineEdits inserting(int above_line, const std::string& statement) const;
  [[nodiscard]] LineEdits rewriting(const Statement& statement, const Tokens& tokens) const;

  Strings lines_;
  SourceForm form_;
  std::vector<Statement> statements_;
};

}  // namespace fpmatrix::fortran
