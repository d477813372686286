// How a kernel describes its data. No standard header is used: every variant compiles this.
#pragma once

namespace fpmatrix {

enum class Distribution { uniform, wide, cancelling, special, tiny };

struct Values {
  Distribution distribution = Distribution::uniform;
  double low = -1;
  double high = 1;
};

constexpr Values uniform(double low, double high) {
  return {Distribution::uniform, low, high};
}
/// Either sign, with exponents spread evenly over this share of the format's range.
constexpr Values wide(double share) {
  return {Distribution::wide, -share, share};
}
/// Each run of 16 values nearly sums to zero.
constexpr Values cancelling() {
  return {Distribution::cancelling};
}
/// Zeros, infinities, NaN and the format's extremes, among ordinary values.
constexpr Values special() {
  return {Distribution::special};
}
/// Subnormals and the smallest normal numbers.
constexpr Values tiny() {
  return {Distribution::tiny};
}

struct Input {
  const char* name = nullptr;
  int count = 0;
  Values values;
};

/// `count` consecutive elements of each item's output.
struct Output {
  const char* name = nullptr;
  int count = 1;
  bool is_decision = false;
};

/// An output that is 1 or 0: whether a test held.
constexpr Output decision(const char* name) {
  return {name, 1, true};
}

/// Says that a kernel is a standard routine, so that libraries can compute it too, and each result
/// gets a verdict. The inputs are the left matrix, with a row of `n` for each row of the result,
/// and, but for `sum` and `gram`, the right one, by rows. Item i is element i of the result, by
/// rows. A real result may be followed by the decision `result <= 0`.
struct Standard {
  enum Kind { none, sum, dot, gemv, gemm, gram };
  Kind kind = none;
  int columns = 1;            ///< Of the result.
  bool column_major = false;  ///< The left matrix of a gemv.
  bool is_complex = false;    ///< A gemm of interleaved real and imaginary parts.
};

constexpr int max_arrays = 8;

struct Problem {
  const char* about = "";
  int items = 0;  ///< `run` is called once for each, in any order.
  int n = 1;      ///< Passed to `run`: the length of a sum, the number of steps.
  Input inputs[max_arrays];
  Output outputs[max_arrays];
  Standard routine;
};

template <class T>
struct Complex {
  T re;
  T im;
};

}  // namespace fpmatrix
