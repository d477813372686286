#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driver/numerics/arrays/array.hpp"

namespace fpmatrix::arrays {

struct TextLine {
  std::size_t number = 0;
  std::string_view text;
};
using TextLines = std::vector<TextLine>;
using Cells = std::vector<std::string_view>;

/// Splits text at any kind of line ending. Drops the byte order mark and blank lines, and moves
/// comments to `captions`.
TextLines content_lines(std::string_view text, std::vector<Caption>& captions);

/// Splits a line into trimmed, unquoted cells, and drops empty cells at the end. A `delimiter` of '
/// ' matches any run of blanks outside a complex number.
Cells split_cells(std::string_view line, char delimiter);

/// Returns the delimiter with which the most lines parse as numbers.
char find_delimiter(const TextLines& lines);

/// Returns the number of cells up to and including the last that is not a number, or 0 if all are
/// numbers.
std::size_t count_labels(const Cells& cells);

}  // namespace fpmatrix::arrays
