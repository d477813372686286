#include <array>
#include <bit>

#include "driver/numerics/verdict/candidates.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace fpmatrix::verdict {
namespace {

using linear::Misreading;
using linear::Operand;
using linear::Order;
using linear::Product;

constexpr std::array both_orders = {Order::row_major, Order::column_major};
constexpr std::array<const char*, 3> matrix_names = {"the first operand", "the second operand",
                                                     "the result"};

struct LayoutShape {
  std::size_t rows;
  std::size_t columns;
  [[nodiscard]] bool is_vector() const { return rows == 1 || columns == 1; }
};

std::array<LayoutShape, 3> shapes_of(const Product& product) {
  return {{{product.rows(), product.depth},
           {product.depth, product.columns()},
           {product.rows(), product.columns()}}};
}

Order other_order(Order order) {
  return order == Order::row_major ? Order::column_major : Order::row_major;
}

const char* order_name(Order order) {
  return order == Order::row_major ? "row-major" : "column-major";
}

/// Makes the candidate misread one of its matrices. `which` indexes matrix_names.
void misread(FaultCandidate& candidate, int which, const Misreading& reading) {
  Operand& operand = which == 0 ? candidate.product.left : candidate.product.right;
  if (which == 2) {
    candidate.result_reading = reading;
  } else if (reading.rows == reading.columns && reading.read.split == reading.written.split) {
    operand.view = operand.view.transposed();  // This is equivalent, and far faster to read.
  } else {
    operand.misreading = reading;
  }
}

std::string transposition_words(int which, LayoutShape shape, Order written) {
  if (shape.rows == shape.columns) return fmt::format("{} is transposed", matrix_names[which]);
  // The result's misreading undoes the user's, so it runs the other way.
  if (which == 2) written = other_order(written);
  return fmt::format("{} was stored {} but read {}", matrix_names[which], order_name(written),
                     order_name(other_order(written)));
}

void add_transpositions(const Product& product, FaultCandidates& found) {
  const auto shapes = shapes_of(product);
  // `choice` has one base-3 digit for each matrix: unchanged, or misread in one of two directions.
  for (int choice = 1; choice < 27; ++choice) {
    FaultCandidate candidate{.product = product, .changes = 0};
    Strings words;
    bool possible = true;
    for (int which = 0, rest = choice; which < 3; ++which, rest /= 3) {
      if (rest % 3 == 0) continue;
      const LayoutShape shape = shapes[which];
      possible &= !shape.is_vector() && (rest % 3 == 1 || shape.rows != shape.columns);
      const Order written = both_orders[rest % 3 - 1];
      misread(candidate, which, {{written}, {other_order(written)}, shape.rows, shape.columns});
      words.push_back(transposition_words(which, shape, written));
      ++candidate.changes;
    }
    candidate.names = {{"transposed", join(words, ", and ")}};
    if (possible) found.push_back(candidate);
  }
}

void add_swaps(const Product& product, FaultCandidates& found) {
  if (product.rows() != product.columns() || product.is_sum()) return;
  FaultCandidate candidate{{{"swapped-operands", "the operands are swapped"}}, product};
  Product& swapped = candidate.product;
  if (product.rows() == product.depth) {
    std::swap(swapped.left, swapped.right);
    found.push_back(candidate);
    return;
  }
  // Each pointer was passed for the other, with the dimensions and options left as they were.
  std::swap(swapped.left.view, swapped.right.view);
  for (const Order order : both_orders) {
    swapped.left.misreading = {{order}, {order}, product.rows(), product.depth};
    swapped.right.misreading = {{order}, {order}, product.depth, product.columns()};
    const bool matters = product.rows() > 1 || product.left.conjugated;
    if (matters) found.push_back(candidate);
  }
}

/// Toggles the conjugate of each operand whose bit is set in `operands`.
void add_conjugate(FaultCandidate candidate, int operands, FaultCandidates& found) {
  Strings words;
  for (int which = 0; which < 2; ++which) {
    if ((operands >> which & 1) == 0) continue;
    Operand& operand = which == 0 ? candidate.product.left : candidate.product.right;
    if (!operand.view.is_complex()) return;
    words.push_back(fmt::format(
        "{} {}", matrix_names[which],
        operand.conjugated ? "is not conjugated" : "is conjugated here, and not in the reference"));
    operand.conjugated = !operand.conjugated;
    ++candidate.changes;
  }
  candidate.names.push_back({"missing-conjugate", join(words, ", and ")});
  found.push_back(candidate);
}

void add_conjugates(const Product& product, FaultCandidates& found) {
  for (int operands = 1; operands < 4; ++operands) {
    add_conjugate({.product = product, .changes = 0}, operands, found);
  }
  // These model passing 'C' (conjugate transpose) to BLAS in place of 'N'.
  for (int which = 0; which < 2; ++which) {
    const LayoutShape shape = shapes_of(product)[which];
    if (shape.rows != shape.columns || shape.is_vector()) continue;
    FaultCandidate candidate{{{"transposed", transposition_words(which, shape, {})}}, product};
    misread(candidate, which, {{}, {Order::column_major}, shape.rows, shape.columns});
    add_conjugate(candidate, 1 << which, found);
  }
}

void add_complex_layout(const Product& product, unsigned matrices, Order order, bool read_split,
                        FaultCandidates& found) {
  const auto shapes = shapes_of(product);
  const std::array complex = {product.left.view.is_complex(), product.right.view.is_complex(),
                              true};
  FaultCandidate candidate{.product = product, .changes = std::popcount(matrices)};
  Strings names;
  bool order_matters = false;
  for (int which = 0; which < 3; ++which) {
    if ((matrices >> which & 1) == 0) continue;
    const auto [rows, columns] = shapes[which];
    if (!complex[which] || rows * columns == 1) return;
    order_matters |= !shapes[which].is_vector();
    // In X'X the first operand is X itself, whose rows are this matrix's columns.
    const bool is_gram =
        which == 0 && product.left.view.data == product.right.view.data && product.left.conjugated;
    const Order stored = is_gram ? other_order(order) : order;
    misread(candidate, which, {{stored, !read_split}, {stored, read_split}, rows, columns});
    names.emplace_back(matrix_names[which]);
  }
  if (!order_matters && order != Order::row_major) return;
  candidate.names = {
      {"split-complex", fmt::format("the routine takes {} as {} real and imaginary parts, and its "
                                    "caller as {}",
                                    join(names, " and "), read_split ? "split" : "interleaved",
                                    read_split ? "interleaved" : "split")}};
  found.push_back(candidate);
}

}  // namespace

FaultCandidates layout_faults(const Product& product) {
  FaultCandidates found;
  add_swaps(product, found);
  add_transpositions(product, found);
  if (product.parts() == 1) return found;
  add_conjugates(product, found);
  for (unsigned matrices = 1; matrices < 8; ++matrices) {
    for (const Order order : both_orders) {
      for (const bool split : {true, false})
        add_complex_layout(product, matrices, order, split, found);
    }
  }
  return found;
}

}  // namespace fpmatrix::verdict
