// No two of its dimensions are equal, so a library that mixes them up cannot be right.
#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int /*size*/) {
    using namespace fpmatrix;
    return {.about = "4 x 24 times 24 x 8",
            .items = 4 * 8,
            .n = 24,
            .inputs = {{"a", 4 * 24, uniform(-1, 1)}, {"b", 24 * 8, uniform(-1, 1)}},
            .outputs = {{"c"}},
            .routine = {.kind = Standard::gemm, .columns = 8}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int n, const T* a, const T* b, T* c) {
    T sum = T(0);
    for (int k = 0; k < n; ++k) sum += a[i / 8 * n + k] * b[k * 8 + i % 8];
    c[i] = sum;
  }
};
