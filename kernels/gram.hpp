#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int n = (size + 63) / 64;
    return {.about = "X'X for six columns",
            .items = 6 * 6,
            .n = n,
            .inputs = {{"x", 6 * n, uniform(-1, 1)}},
            .outputs = {{"g"}},
            .routine = {.kind = Standard::gram, .columns = 6}};
  }

  template <class T, class Accumulator>
  FPMATRIX_FUNCTION static void run(int i, int n, const T* x, T* out) {
    const T* left = x + i / 6 * n;
    const T* right = x + i % 6 * n;
    Accumulator sum = Accumulator(0);
    for (int k = 0; k < n; ++k) sum += Accumulator(left[k]) * Accumulator(right[k]);
    out[i] = T(sum);
  }
};
