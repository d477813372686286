#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fpmatrix::arrays {

struct TextLine {
  std::size_t number = 0;
  std::string_view text;
};
using TextLines = std::vector<TextLine>;
using Cells = std::vector<std::string_view>;

/// Without the byte order mark, blank lines and comments. Any kind of line ending will do.
TextLines content_lines(std::string_view text);

/// If the lines are an array in brackets, as Python, Julia and MATLAB print one, makes each of its
/// rows a line of blank-separated cells. Their text is kept in `buffer`.
void unbracket(TextLines& lines, std::string& buffer);

/// Trimmed and unquoted, without empty cells at the end. A `delimiter` of ' ' is any run of blanks,
/// except those inside a complex number.
Cells split_cells(std::string_view line, char delimiter);

/// The delimiter that makes the most of these lines into numbers.
char find_delimiter(const TextLines& lines);

/// How many cells lead up to the last one that is not a number: 0 if all are numbers.
std::size_t count_labels(const Cells& cells);

}  // namespace fpmatrix::arrays
