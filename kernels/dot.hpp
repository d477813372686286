#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int n = (size + 15) / 16;
    return {.about = "dot product of contiguous vectors",
            .items = 32,
            .n = n,
            .inputs = {{"x", 32 * n, uniform(-1, 1)}, {"y", n, uniform(-1, 1)}},
            .outputs = {{"dot"}},
            .routine = {Standard::dot}};
  }

  template <class T, class Accumulator>
  FPMATRIX_FUNCTION static void run(int i, int n, const T* x, const T* y, T* out) {
    Accumulator sum = Accumulator(0);
    for (int k = 0; k < n; ++k) sum += Accumulator(x[i * n + k]) * Accumulator(y[k]);
    out[i] = T(sum);
  }
};
