#pragma once

#include <algorithm>
#include <cstddef>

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

  /// Calls visit(row, column, part) for each real number in a cell, in the order of memory.
  template <class Visit>
  void scan(std::size_t cell, Visit&& visit) const {
    const std::size_t top = cell / columns * view.rows / rows;
    const std::size_t height = (cell / columns + 1) * view.rows / rows - top;
    const std::size_t left = cell % columns * view.columns / columns;
    const std::size_t width = (cell % columns + 1) * view.columns / columns - left;
    const bool by_rows = view.column_stride <= view.row_stride;
    const int parts = view.parts();
    for (std::size_t outer = 0; outer < (by_rows ? height : width); ++outer) {
      for (std::size_t inner = 0; inner < (by_rows ? width : height); ++inner) {
        for (int part = 0; part < parts; ++part) {
          visit(top + (by_rows ? outer : inner), left + (by_rows ? inner : outer), part);
        }
      }
    }
  }
};

}  // namespace fpmatrix::verdict
