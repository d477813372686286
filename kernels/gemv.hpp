#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int n = (size + 15) / 16;
    return {.about = "A*x, row-major, with positive terms",
            .items = 32,
            .n = n,
            .inputs = {{"a", 32 * n, uniform(0, 1)}, {"x", n, uniform(0, 1)}},
            .outputs = {{"y"}},
            .routine = {Standard::gemv}};
  }

  template <class T, class Accumulator>
  FPMATRIX_FUNCTION static void run(int i, int n, const T* a, const T* x, T* out) {
    Accumulator sum = Accumulator(0);
    for (int k = 0; k < n; ++k) sum += Accumulator(a[i * n + k]) * Accumulator(x[k]);
    out[i] = T(sum);
  }
};
