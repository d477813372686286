#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int n = (size + 31) / 32;
    return {.about = "4 x n times n x 4, interleaved complex",
            .items = 4 * 4,
            .n = n,
            .inputs = {{"a", 2 * 4 * n, uniform(-1, 1)}, {"b", 2 * 4 * n, uniform(-1, 1)}},
            .outputs = {{"re"}, {"im"}},
            .routine = {.kind = Standard::gemm, .columns = 4, .is_complex = true}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int n, const T* a, const T* b, T* out) {
    T re = T(0);
    T im = T(0);
    for (int k = 0; k < n; ++k) {
      const T* x = a + 2 * (i / 4 * n + k);
      const T* y = b + 2 * (k * 4 + i % 4);
      re += x[0] * y[0] - x[1] * y[1];
      im += x[0] * y[1] + x[1] * y[0];
    }
    out[2 * i] = re;
    out[2 * i + 1] = im;
  }
};
