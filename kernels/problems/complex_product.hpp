// Square, so that a transposed operand is a bug that the shapes do not catch.
#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr int side = 40;

  static constexpr fpmatrix::Problem problem(int /*size*/) {
    using namespace fpmatrix;
    return {
        .about = "the product of two square matrices, interleaved complex",
        .items = side * side,
        .n = side,
        .inputs = {{"a", 2 * side * side, uniform(0, 1)}, {"b", 2 * side * side, uniform(0, 1)}},
        .outputs = {{"re"}, {"im"}},
        .routine = {.kind = Standard::gemm, .columns = side, .is_complex = true}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int n, const T* a, const T* b, T* out) {
    T re = T(0);
    T im = T(0);
    for (int k = 0; k < n; ++k) {
      const T* x = a + 2 * (i / side * n + k);
      const T* y = b + 2 * (k * side + i % side);
      re += x[0] * y[0] - x[1] * y[1];
      im += x[0] * y[1] + x[1] * y[0];
    }
    out[2 * i] = re;
    out[2 * i + 1] = im;
  }
};
