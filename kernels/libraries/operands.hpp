#pragma once

#include "../include/fpmatrix/problem.hpp"

namespace fpmatrix::runner {

/// The memory layout of a standard routine's operands. Strides count whole real or complex
/// elements.
struct Operands {
  Standard routine;
  long rows = 0;
  long depth = 0;

  [[nodiscard]] long columns() const { return routine.columns; }
  [[nodiscard]] int parts() const { return routine.is_complex ? 2 : 1; }
  [[nodiscard]] bool has_own_right() const {
    return routine.kind != Standard::sum && routine.kind != Standard::gram;
  }

  [[nodiscard]] long left_row_stride() const { return routine.column_major ? 1 : depth; }
  [[nodiscard]] long left_depth_stride() const { return routine.column_major ? rows : 1; }
  /// The right operand of a Gram matrix is the left one, transposed.
  [[nodiscard]] bool is_gram() const { return routine.kind == Standard::gram; }
  [[nodiscard]] long right_depth_stride() const { return is_gram() ? 1 : columns(); }
  [[nodiscard]] long right_column_stride() const { return is_gram() ? depth : 1; }

  // These count real numbers.
  [[nodiscard]] long left_count() const { return rows * depth * parts(); }
  [[nodiscard]] long right_count() const { return depth * columns() * parts(); }
  [[nodiscard]] long result_count() const { return rows * columns() * parts(); }
  /// Returns the offset of the right operand in the concatenated inputs.
  [[nodiscard]] long right_offset() const { return has_own_right() ? left_count() : 0; }
};

}  // namespace fpmatrix::runner
