#include "driver/numerics/compare/comparison.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "driver/numerics/arrays/number.hpp"
#include "driver/numerics/verdict/result_under_test.hpp"
#include "support/error.hpp"

namespace fpmatrix::compare {
namespace {

/// Returns the array's view, marked as exact unless its text looks rounded. A short 0.3 therefore
/// differs from 0.30000000000000004.
linear::MatrixView as_written(const arrays::Array& array) {
  linear::MatrixView view = array.view;
  if (!array.looks_rounded) view.digits = {};
  return view;
}

linear::Product product_of(const std::string& operation, const std::vector<arrays::Array>& inputs) {
  const linear::MatrixView& x = inputs.front().view;
  const linear::MatrixView& y = inputs.back().view;
  if (operation == "sum") return linear::sum(x);
  if (inputs.front().shape.size() > 2 || inputs.back().shape.size() > 2) {
    throw Error("an input has more than two dimensions");
  }
  if (operation == "dot") return linear::dot(x, y, true);
  if (operation == "gram") return linear::gram(x);
  return operation == "gemv" ? linear::gemv(x, y) : linear::gemm(x, y);
}

/// Returns the operation as a product. Throws Error for wrong shapes, before the costly exact
/// evaluation.
linear::Product checked_product(const ArrayComparison& comparison) {
  try {
    const linear::Product product = product_of(comparison.operation, comparison.inputs);
    verdict::shaped_as(product, comparison.sides[0].array.view);
    return product;
  } catch (const Error& error) {
    Strings names;
    for (const arrays::Array& input : comparison.inputs) names.push_back(input.name);
    throw Error("--op {} on {}: {}", comparison.operation, join(names, " and "), error.what());
  }
}

/// Returns whether either file is right, at some precision.
bool judge_sides(const verdict::Reference& reference, ArrayComparison& comparison) {
  auto& [a, b] = comparison.sides;
  a.verdict = judge(reference, a.array.view, a.precision);
  b.verdict = judge(reference, b.array.view, b.precision);
  return a.verdict->kind != verdict::VerdictKind::not_rounding ||
         b.verdict->kind != verdict::VerdictKind::not_rounding;
}

verdict::Reference judge_operation(ArrayComparison& comparison, int jobs) {
  linear::Product product = checked_product(comparison);
  verdict::Reference reference(product, jobs);
  const bool ambiguous = comparison.operation == "dot" && product.left.conjugated;
  if (judge_sides(reference, comparison) || !ambiguous) return reference;
  // Languages disagree on whether a complex dot product conjugates.
  product.left.conjugated = false;
  verdict::Reference plain(product, jobs);
  ArrayComparison other = comparison;
  if (!judge_sides(plain, other)) return reference;
  comparison = other;
  comparison.notes.emplace_back(
      "Neither file conjugates the first vector, so dot is taken not to, as in np.dot and cdotu.");
  return plain;
}

double parse_threshold(const std::string& text) {
  const auto number = arrays::parse_number(text);
  if (!number || number->imaginary || !std::isfinite(number->real.value)) {
    throw Error("--threshold takes a real number, not '{}'", text);
  }
  return number->real.value;
}

Decisions flipped_decisions(const ArrayComparison& comparison, double threshold) {
  const linear::MatrixView& a = comparison.sides[0].array.view;
  const linear::MatrixView& b = comparison.sides[1].array.view;
  if (a.is_complex()) throw Error("--threshold needs real results");
  Decisions decisions{threshold};
  for (std::size_t row = 0; row < a.rows; ++row) {
    for (std::size_t column = 0; column < a.columns; ++column) {
      if ((a.at(row, column) <= threshold) != (b.at(row, column) <= threshold)) {
        decisions.flipped.push_back(row * a.columns + column);
      }
    }
  }
  return decisions;
}

/// Compares what the doubles leave out. A number that differs there is counted as less than an ULP
/// apart.
void compare_text(ArrayComparison& comparison) {
  const auto& [a, b] = comparison.sides;
  TextComparison& text = comparison.text;
  verdict::ArrayDifference& difference = comparison.difference;
  compare_long_numbers(a.array, b.array, text);
  if (difference.tolerance >= DBL_EPSILON) difference.tolerated += std::exchange(text, {}).numbers;
  if (difference.nan_pairs > 0) compare_raw_nans(a.array, b.array, text);
  compare_captions(a.array, b.array, text);
  if (difference.differing == 0) difference.worst = text.first_number;
  const int bits = comparison.precision().significand_bits;
  difference.differing += text.numbers;
  difference.ulp_histogram[0] += text.numbers;
  difference.bits_histogram[bits] -= text.numbers;
  difference.bits_histogram[bits - 1] += text.numbers;
}

}  // namespace

const host_ref::Format& ArrayComparison::precision() const {
  const bool first = sides[0].precision.significand_bits <= sides[1].precision.significand_bits;
  return sides[first ? 0 : 1].precision;
}

const char* ArrayComparison::agreement() const {
  if (differs()) return "different";
  if (difference.tolerated > 0) return "within-tolerance";
  const bool hidden = text.has_rounded_numbers || as_written(sides[0].array).digits.is_lossy() ||
                      as_written(sides[1].array).digits.is_lossy();
  return hidden ? "same-digits" : "identical";
}

ArrayComparison compare_files(const CompareRequest& request) {
  check_operands(request);
  return compare_files(
      request, {arrays::load_bytes(request.files[0]), arrays::load_bytes(request.files[1])});
}

ArrayComparison compare_files(const CompareRequest& request, const FilePair& files) {
  std::optional<double> threshold;
  if (!request.threshold.empty()) threshold = parse_threshold(request.threshold);
  ArrayComparison comparison = load_files(request, files);
  if (threshold) comparison.decisions = flipped_decisions(comparison, *threshold);
  if (!request.operation.empty()) {
    const verdict::Reference reference = judge_operation(comparison, request.jobs);
    if (auto& decisions = comparison.decisions) {
      decisions->unsafe = unsafe_decisions(reference, comparison.precision(), *threshold);
      std::set_difference(decisions->flipped.begin(), decisions->flipped.end(),
                          decisions->unsafe->begin(), decisions->unsafe->end(),
                          std::back_inserter(decisions->flipped_outside_bound));
    }
  }
  const linear::MatrixView a = as_written(comparison.sides[0].array);
  const linear::MatrixView b = as_written(comparison.sides[1].array);
  // Each thread keeps pages of both files in memory, and a few threads read as fast as many.
  const int jobs = std::min(request.jobs, 4);
  comparison.difference =
      verdict::measure_difference(a, b, comparison.precision(), jobs, request.tolerance);
  comparison.patterns = find_patterns(a, b, comparison.difference, comparison.precision(), jobs);
  compare_text(comparison);
  return comparison;
}

}  // namespace fpmatrix::compare
