#pragma once

#include <map>

#include "driver/intervene/source/fortran/fortran_expressions.hpp"

namespace fpmatrix::fortran {

/// A Fortran source whose statements can be pinned. A statement is known by its first line.
class PinnableSource {
 public:
  PinnableSource(std::string text, const SourceForm& form);

  /// The first line of the statement that this line belongs to, or else the line itself.
  [[nodiscard]] int statement_at(int line) const;
  [[nodiscard]] std::vector<int> pinnable_lines(const PinStyle& style) const;
  /// The source with these statements pinned. A compiler takes it for the file `name`, and finds
  /// every line under its old number.
  [[nodiscard]] std::string pinned(const std::map<int, PinStyle>& styles,
                                   const std::string& name) const;

 private:
  std::string text_;
  SourceForm form_;
  std::vector<LogicalLine> lines_;
  OwnNames own_names_;
};

}  // namespace fpmatrix::fortran
