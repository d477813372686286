// Types that describe a kernel's data. Every variant compiles this, so it uses no standard header.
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
/// Draws values of either sign, with exponents spread evenly over this share of the format's range.
constexpr Values wide(double share) {
  return {Distribution::wide, -share, share};
}
/// Draws values in runs of 16 that nearly sum to zero.
constexpr Values cancelling() {
  return {Distribution::cancelling};
}
/// Draws zeros, infinities, NaN and the format's extremes, among ordinary values.
constexpr Values special() {
  return {Distribution::special};
}
/// Draws subnormals and the smallest normal numbers.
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

/// Declares an output that is 1 if a test held and 0 if it did not.
constexpr Output decision(const char* name) {
  return {name, 1, true};
}

/// Declares a kernel to be a standard routine, so that libraries can compute it too and each result
/// gets a verdict. The inputs are the left matrix, with `n` elements for each row of the result,
/// and the row-major right matrix, which `sum` and `gram` lack. Item i is element i of the
/// row-major result. Each element of a real result may be followed by the decision `result <= 0`.
struct Standard {
  enum Kind { none, sum, dot, gemv, gemm, gram };
  Kind kind = none;
  int columns = 1;            ///< The number of columns in the result.
  bool column_major = false;  ///< Whether the left matrix of a gemv is column-major.
  bool is_complex = false;    ///< Whether a gemm's data is interleaved real and imaginary parts.
};

constexpr int max_arrays = 8;

struct Problem {
  const char* about = "";
  int items = 0;  ///< `run` is called once for each, in any order.
  int n = 1;      ///< Passed to `run`, for example as the length of a sum or a number of steps.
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
