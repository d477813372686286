#pragma once

#include <map>

#include "driver/intervene/source/fortran/fortran_expressions.hpp"

namespace fpmatrix::fortran {

/// A Fortran source whose statements can be pinned. A statement is identified by its first line.
class PinnableSource {
 public:
  PinnableSource(std::string text, const SourceForm& form);

  /// Returns the first line of the statement that contains this line, or else the line itself.
  [[nodiscard]] int statement_at(int line) const;
  [[nodiscard]] std::vector<int> pinnable_lines(const PinStyle& style) const;
  /// Returns the source with these statements pinned. Line markers make the compiler see the file
  /// name `name` and the original line numbers.
  [[nodiscard]] std::string pinned(const std::map<int, PinStyle>& styles,
                                   const std::string& name) const;

 private:
  std::string text_;
  SourceForm form_;
  std::vector<LogicalLine> lines_;
  OwnNames own_names_;
};

}  // namespace fpmatrix::fortran
