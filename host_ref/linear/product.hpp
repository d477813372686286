#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "host_ref/linear/matrix_view.hpp"

namespace fpmatrix::linear {

/// Rounds or truncates a number to a narrower format.
struct Narrowing {
  enum class Mode { nearest_even, nearest_away, toward_zero };
  int significand_bits = 0;
  int exponent_bits = 0;
  Mode mode = Mode::nearest_even;

  [[nodiscard]] double operator()(double value) const;
};

/// A matrix written to memory in one layout, and read back as if it had another.
struct Misreading {
  struct Layout {
    Order order = Order::row_major;
    bool split = false;  ///< All real parts, then all imaginary parts.
  };
  Layout written;
  Layout read;
  std::size_t rows = 0;  ///< As read.
  std::size_t columns = 0;
};

/// An operand's view, with any faults that change how the operation reads it. No data is copied.
struct Operand {
  MatrixView view;
  bool conjugated = false;
  std::optional<Misreading> misreading;
  std::optional<Narrowing> narrowing;

  [[nodiscard]] std::size_t rows() const { return misreading ? misreading->rows : view.rows; }
  [[nodiscard]] std::size_t columns() const {
    return misreading ? misreading->columns : view.columns;
  }
  /// Returns an element after misreading and conjugation, but before narrowing.
  [[nodiscard]] double at(std::size_t row, std::size_t column, int part = 0) const;
};

struct Place {
  std::size_t row = 0;
  std::size_t column = 0;
  int part = 0;
};

/// The matrix product left × right. Every supported operation is expressed as one. The functions
/// that make one throw Error if the shapes disagree.
struct Product {
  Operand left;
  Operand right;
  std::size_t depth = 0;  ///< The inner dimension, or less of it if a tail is dropped.

  [[nodiscard]] std::size_t rows() const { return left.rows(); }
  [[nodiscard]] std::size_t columns() const { return right.columns(); }
  [[nodiscard]] int parts() const { return left.view.is_complex() ? 2 : right.view.parts(); }
  [[nodiscard]] bool is_sum() const;
  /// Returns the count of real numbers in the result. An output's index is (row * columns() +
  /// column) * parts() + part.
  [[nodiscard]] std::size_t outputs() const { return rows() * columns() * parts(); }
  [[nodiscard]] Place place_of(std::size_t output) const {
    const std::size_t element = output / parts();
    return {element / columns(), element % columns(), static_cast<int>(output % parts())};
  }
  /// Returns the number of real products that are added to make one output.
  [[nodiscard]] std::size_t terms() const { return depth * parts(); }
};

Product sum(const MatrixView& x);
/// Returns the dot product. With `conjugate`, x is conjugated, as in BLAS's dotc.
Product dot(const MatrixView& x, const MatrixView& y, bool conjugate = false);
Product gemv(const MatrixView& a, const MatrixView& x);
Product gemm(const MatrixView& a, const MatrixView& b);
/// Returns X'X, where ' is the conjugate transpose.
Product gram(const MatrixView& x);

/// One output in real arithmetic, and the sizes that its error bounds are made of.
struct ExactOutput {
  double value = 0;      ///< Correctly rounded.
  double residual = 0;   ///< exact - value.
  double magnitude = 0;  ///< The sum of the terms' absolute values.
  double norm = 0;       ///< The root of the sum of their squares.
  double lost = 0;       ///< The most that digits lost in printing the inputs can change the value.
  double lost_norm = 0;  ///< Like `lost`, but as the root of a sum of squares.

  [[nodiscard]] double error_of(double result) const { return result - value - residual; }
};

/// Computes every output exactly, without copying the operands. The result does not depend on
/// `jobs`.
std::vector<ExactOutput> evaluate(const Product& product, int jobs);
ExactOutput evaluate_one(const Product& product, std::size_t output, int jobs = 1);

}  // namespace fpmatrix::linear
