#pragma once

#include <optional>
#include <string_view>

// Parses the lines that MATLAB and Octave add when they display a matrix.
namespace fpmatrix::arrays {

/// The columns that a block of a wide matrix holds, counted from 1.
struct ColumnRange {
  std::size_t first = 0;
  std::size_t last = 0;
};

/// Parses a whole line such as "Columns 1 through 4", "Columns 5 and 6:" or "Column 7".
std::optional<ColumnRange> parse_block_heading(std::string_view line);

/// Parses a common factor such as "1.0e+03 *", and returns its power of ten.
std::optional<int> parse_common_factor(std::string_view line);

}  // namespace fpmatrix::arrays
