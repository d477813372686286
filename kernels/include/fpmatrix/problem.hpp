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

constexpr int max_arrays = 8;

struct Problem {
  const char* about = "";
  int items = 0;  ///< `run` is called once for each, in any order.
  int n = 1;      ///< Passed to `run`: the length of a sum, the number of steps.
  Input inputs[max_arrays];
  Output outputs[max_arrays];
};

template <class T>
struct Complex {
  T re;
  T im;
};

}  // namespace fpmatrix
