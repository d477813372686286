#include "host_ref/linear/product.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "support/error.hpp"

namespace fpmatrix::linear {
namespace {

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

MatrixView as_column(const MatrixView& x, const char* role) {
  if (x.columns == 1) return x;
  if (x.rows == 1) return x.transposed();
  throw Error("{} must be a vector, but it is {}×{}", role, x.rows, x.columns);
}

/// Returns the matrix as one column, in memory order. Throws Error if it has padding.
MatrixView flattened(const MatrixView& x) {
  if (x.rows == 1 || x.columns == 1) return as_column(x, "");
  MatrixView flat = x.row_stride < x.column_stride ? x : x.transposed();
  if (flat.column_stride != flat.row_stride * static_cast<std::ptrdiff_t>(flat.rows)) {
    throw Error("a matrix with padding cannot be summed as a vector");
  }
  flat.rows = x.size();
  flat.columns = 1;
  return flat;
}

}  // namespace

double Narrowing::operator()(double value) const {
  if (!std::isfinite(value)) return value;
  const int max_exponent = (1 << (exponent_bits - 1)) - 1;
  const int exponent = static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 52 & 0x7ff) - 1023;
  const int last_place = std::max({exponent, 1 - max_exponent, -900}) - (significand_bits - 1);
  const double units = std::abs(value) * power_of_two(-last_place);
  auto kept = static_cast<std::int64_t>(units);
  const double rest = units - static_cast<double>(kept);
  if (mode != Mode::toward_zero) {
    const bool tie_goes_up = mode == Mode::nearest_away || kept % 2 == 1;
    kept += static_cast<int>(rest > 0.5) | static_cast<int>(rest == 0.5 && tie_goes_up);
  }
  const double size = static_cast<double>(kept) * power_of_two(last_place);
  return std::copysign(size >= 2 * power_of_two(max_exponent) ? HUGE_VAL : size, value);
}

double Operand::at(std::size_t row, std::size_t column, int part) const {
  if (part == 1 && !view.is_complex()) return 0;
  const double sign = conjugated && part == 1 ? -1 : 1;
  if (!misreading) return sign * view.at(row, column, part);
  const auto& [written, read, read_rows, read_columns] = *misreading;
  std::size_t element =
      read.order == Order::row_major ? row * read_columns + column : column * read_rows + row;
  if (read.split != written.split) {
    const std::size_t place = read.split ? part * view.size() + element : 2 * element + part;
    element = written.split ? place % view.size() : place / 2;
    part = static_cast<int>(written.split ? place / view.size() : place % 2);
  }
  return sign * (written.order == Order::row_major
                     ? view.at(element / view.columns, element % view.columns, part)
                     : view.at(element % view.rows, element / view.rows, part));
}

Product gemm(const MatrixView& a, const MatrixView& b) {
  if (a.columns != b.rows) {
    throw Error("a {}×{} matrix cannot be multiplied by a {}×{} one", a.rows, a.columns, b.rows,
                b.columns);
  }
  if (a.size() == 0 || b.size() == 0) throw Error("an operand has no elements");
  return {{a}, {b}, a.columns};
}

Product gemv(const MatrixView& a, const MatrixView& x) {
  const MatrixView column = as_column(x, "the second operand of gemv");
  if (a.columns != column.rows) {
    throw Error("a {}×{} matrix cannot be multiplied by a vector of {}", a.rows, a.columns,
                column.rows);
  }
  return gemm(a, column);
}

Product dot(const MatrixView& x, const MatrixView& y, bool conjugate) {
  const MatrixView left = as_column(x, "the first operand of dot");
  const MatrixView right = as_column(y, "the second operand of dot");
  if (left.rows != right.rows) {
    throw Error("dot needs vectors of one length, not {} and {}", left.rows, right.rows);
  }
  Product product = gemm(left.transposed(), right);
  product.left.conjugated = conjugate && x.is_complex();
  return product;
}

Product sum(const MatrixView& x) {
  static constexpr float one = 1;
  return dot(flattened(x), {&one, Scalar::f32, x.size(), 1});
}

Product gram(const MatrixView& x) {
  Product product = gemm(x.transposed(), x);
  product.left.conjugated = x.is_complex();
  return product;
}

bool Product::is_sum() const {
  const MatrixView& ones = right.view;
  return ones.columns == 1 && ones.row_stride == 0 && !ones.is_complex() && ones.at(0, 0) == 1;
}

}  // namespace fpmatrix::linear
