#pragma once

#include <complex>
#include <cstddef>
#include <limits>
#include <type_traits>

namespace fpmatrix::linear {

enum class Scalar { f32, f64 };
enum class Order { row_major, column_major };

/// The digits that an array's numbers kept when they were printed. By default none were lost.
struct Digits {
  int significant = 0;                               ///< The most digits kept, or 0 for all.
  int last_place = std::numeric_limits<int>::min();  ///< The lowest power of ten kept.

  [[nodiscard]] bool is_lossy() const { return significant > 0; }
  /// Returns half a unit in the last printed place of `value`.
  [[nodiscard]] double half_unit(double value) const;
  /// Returns how far the original number can be from `value`, which is its text read back as a
  /// `scalar`. Returns zero if the digits identify the number exactly.
  [[nodiscard]] double radius(double value, Scalar scalar) const;
};

/// A non-owning view of a real or complex matrix. A vector has one column. Strides count scalars,
/// so neighbouring interleaved complex numbers are 2 apart.
struct MatrixView {
  const void* data = nullptr;
  Scalar scalar = Scalar::f64;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t column_stride = 0;
  std::ptrdiff_t imaginary_offset = 0;  ///< The offset from the real part, or 0 for a real matrix.
  Digits digits;

  [[nodiscard]] bool is_complex() const { return imaginary_offset != 0; }
  [[nodiscard]] int parts() const { return is_complex() ? 2 : 1; }
  [[nodiscard]] std::size_t size() const { return rows * columns; }
  [[nodiscard]] std::ptrdiff_t offset(std::size_t row, std::size_t column, int part) const {
    return static_cast<std::ptrdiff_t>(row) * row_stride +
           static_cast<std::ptrdiff_t>(column) * column_stride + part * imaginary_offset;
  }
  /// `part` is 0 for the real part and 1 for the imaginary part.
  [[nodiscard]] double at(std::size_t row, std::size_t column, int part = 0) const {
    if (part == 1 && !is_complex()) return 0;
    const std::ptrdiff_t place = offset(row, column, part);
    return scalar == Scalar::f32 ? static_cast<const float*>(data)[place]
                                 : static_cast<const double*>(data)[place];
  }
  [[nodiscard]] MatrixView transposed() const {
    return {data, scalar, columns, rows, column_stride, row_stride, imaginary_offset, digits};
  }
};

/// T is float, double or a std::complex of one. `leading` is BLAS's lda; 0 means no padding.
template <class T>
MatrixView matrix_view(const T* data, std::size_t rows, std::size_t columns,
                       Order order = Order::row_major, std::ptrdiff_t leading = 0) {
  constexpr std::ptrdiff_t parts = std::is_floating_point_v<T> ? 1 : 2;
  static_assert(sizeof(T) / parts == sizeof(float) || sizeof(T) / parts == sizeof(double));
  const Scalar scalar = sizeof(T) / parts == sizeof(float) ? Scalar::f32 : Scalar::f64;
  const bool by_rows = order == Order::row_major;
  if (leading == 0) leading = static_cast<std::ptrdiff_t>(by_rows ? columns : rows);
  return {data,
          scalar,
          rows,
          columns,
          parts * (by_rows ? leading : 1),
          parts * (by_rows ? 1 : leading),
          parts - 1,
          {}};
}

template <class T>
MatrixView vector_view(const T* data, std::size_t size, std::ptrdiff_t stride = 1) {
  return matrix_view(data, size, 1, Order::row_major, stride);
}

}  // namespace fpmatrix::linear
