#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int n = (size + 15) / 16;
    return {.about = "alpha*A*x + beta*y, row-major",
            .items = 32,
            .n = n,
            .inputs = {{"a", 32 * n, uniform(0, 1)},
                       {"x", n, uniform(0, 1)},
                       {"y", 32, uniform(0, 1)},
                       {"scale", 2, uniform(1, 2)}},
            .outputs = {{"y"}}};
  }

  template <class T, class Accumulator>
  FPMATRIX_FUNCTION static void run(int i, int n, const T* a, const T* x, const T* y,
                                    const T* scale, T* out) {
    Accumulator sum = Accumulator(0);
    for (int k = 0; k < n; ++k) sum += Accumulator(a[i * n + k]) * Accumulator(x[k]);
    out[i] = T(Accumulator(scale[0]) * sum + Accumulator(scale[1]) * Accumulator(y[i]));
  }
};
