#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "host_ref/linear/matrix_view.hpp"

namespace fpmatrix::linear {

/// Cuts a number down to a shorter format.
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

/// A matrix as an operation sees it, which a fault may have changed. Nothing is copied.
struct Operand {
  MatrixView view;
  bool conjugated = false;
  std::optional<Misreading> misreading;
  std::optional<Narrowing> narrowing;

  [[nodiscard]] std::size_t rows() const { return misreading ? misreading->rows : view.rows; }
  [[nodiscard]] std::size_t columns() const {
    return misreading ? misreading->columns : view.columns;
  }
  /// Before any narrowing.
  [[nodiscard]] double at(std::size_t row, std::size_t column, int part = 0) const;
};

struct Place {
  std::size_t row = 0;
  std::size_t column = 0;
  int part = 0;
};

/// left × right. Every supported operation is one. The factories throw Error if shapes disagree.
struct Product {
  Operand left;
  Operand right;
  std::size_t depth = 0;  ///< The inner dimension, or less of it if a tail is dropped.

  [[nodiscard]] std::size_t rows() const { return left.rows(); }
  [[nodiscard]] std::size_t columns() const { return right.columns(); }
  [[nodiscard]] int parts() const { return left.view.is_complex() ? 2 : right.view.parts(); }
  [[nodiscard]] bool is_sum() const;
  /// Real numbers in the result. They are indexed (row * columns() + column) * parts() + part.
  [[nodiscard]] std::size_t outputs() const { return rows() * columns() * parts(); }
  [[nodiscard]] Place place_of(std::size_t output) const {
    const std::size_t element = output / parts();
    return {element / columns(), element % columns(), static_cast<int>(output % parts())};
  }
  /// Real products that are added to make one output.
  [[nodiscard]] std::size_t terms() const { return depth * parts(); }
};

Product sum(const MatrixView& x);
/// With `conjugate`, BLAS's dotc.
Product dot(const MatrixView& x, const MatrixView& y, bool conjugate = false);
Product gemv(const MatrixView& a, const MatrixView& x);
Product gemm(const MatrixView& a, const MatrixView& b);
/// X'X, where ' also conjugates.
Product gram(const MatrixView& x);

/// One output in real arithmetic, and the sizes that its error bounds are made of.
struct ExactOutput {
  double value = 0;      ///< Correctly rounded.
  double residual = 0;   ///< exact - value.
  double magnitude = 0;  ///< The sum of the terms' absolute values.
  double norm = 0;       ///< The root of the sum of their squares.
  double lost = 0;       ///< The most that digits lost from the inputs' text can move it.
  double lost_norm = 0;  ///< The same, summed in squares.

  [[nodiscard]] double error_of(double result) const { return result - value - residual; }
};

/// The result does not depend on `jobs`. The operands are not copied.
std::vector<ExactOutput> evaluate(const Product& product, int jobs);
ExactOutput evaluate_one(const Product& product, std::size_t output, int jobs = 1);

}  // namespace fpmatrix::linear
