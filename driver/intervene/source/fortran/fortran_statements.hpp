#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::fortran {

struct SourceForm {
  bool is_fixed = false;
  std::size_t columns = 72;  ///< In fixed form, text beyond this column is a comment.
};

/// Returns the source form that gfortran would choose from the file's extension and the flags.
SourceForm source_form(const fs::path& file, const Strings& flags);

/// A line with its continuation lines, joined and without comments.
struct LogicalLine {
  int first = 0;  ///< Line numbers, from 1.
  int last = 0;
  std::string text;            ///< Includes the label, if there is one.
  bool has_directive = false;  ///< A preprocessor or "!$" line occurs among its lines.
};

std::vector<LogicalLine> logical_lines(std::string_view source, const SourceForm& form);

/// Writes a logical line as lines that fit the form. `marker` goes before each of them.
std::string physical_lines(std::string_view text, const SourceForm& form,
                           const std::string& marker);

struct Token {
  enum class Kind { name, number, text, symbol };
  Kind kind;
  std::string spelling;
  std::string lower;  ///< In lower case.
};
using Tokens = std::vector<Token>;

/// Splits the text into tokens. An operator such as `**` or `.and.` is one symbol.
Tokens tokens_of(std::string_view text);

}  // namespace fpmatrix::fortran
