#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr int columns = 64;

  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int n = (size + 15) / 16;
    return {.about = "strided dot product, then a <= 0 test",
            .items = columns,
            .n = n,
            .inputs = {{"a", columns * n, uniform(-1, 1)}, {"x", n, uniform(-1, 1)}},
            .outputs = {{"dot"}, decision("dot <= 0")},
            .routine = {.kind = Standard::gemv, .column_major = true}};
  }

  template <class T, class Accumulator>
  FPMATRIX_FUNCTION static void run(int i, int n, const T* a, const T* x, T* out) {
    Accumulator sum = Accumulator(0);
    for (int k = 0; k < n; ++k) sum += Accumulator(a[i + k * columns]) * Accumulator(x[k]);
    const T dot = T(sum);
    out[2 * i] = dot;
    out[2 * i + 1] = dot <= T(0) ? T(1) : T(0);
  }
};
