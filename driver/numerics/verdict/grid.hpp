#pragma once

#include <algorithm>
#include <cstddef>

#include "driver/numerics/arrays/file_bytes.hpp"
#include "host_ref/linear/matrix_view.hpp"

namespace fpmatrix::verdict {

/// Divides a matrix into at most a few thousand cells. A cell is one parallel task, and one pixel
/// of the difference map.
struct Grid {
  explicit Grid(const linear::MatrixView& matrix)
      : view(matrix),
        rows(std::min<std::size_t>(matrix.rows, matrix.columns == 1 ? 256 : 64)),
        columns(std::min<std::size_t>(matrix.columns, matrix.rows == 1 ? 256 : 64)) {}

  linear::MatrixView view;
  std::size_t rows;
  std::size_t columns;

  [[nodiscard]] std::size_t cells() const { return rows * columns; }
  /// Return the matrix's first row and column in a row and a column of cells.
  [[nodiscard]] std::size_t top(std::size_t row) const { return row * view.rows / rows; }
  [[nodiscard]] std::size_t left(std::size_t column) const {
    return column * view.columns / columns;
  }

  /// Calls visit(row, column, part) for each real number in a cell, in the order of memory.
  template <class Visit>
  void scan(std::size_t cell, Visit&& visit) const {
    const std::size_t row = top(cell / columns);
    const std::size_t height = top(cell / columns + 1) - row;
    const std::size_t column = left(cell % columns);
    const std::size_t width = left(cell % columns + 1) - column;
    const bool by_rows = view.column_stride <= view.row_stride;
    const int parts = view.parts();
    arrays::limit_resident_pages();
    arrays::PageLimiter pages;
    for (std::size_t outer = 0; outer < (by_rows ? height : width); ++outer) {
      for (std::size_t inner = 0; inner < (by_rows ? width : height); ++inner) {
        for (int part = 0; part < parts; ++part) {
          visit(row + (by_rows ? outer : inner), column + (by_rows ? inner : outer), part);
        }
      }
      pages.add((by_rows ? width : height) * sizeof(double));
    }
  }
};

}  // namespace fpmatrix::verdict
