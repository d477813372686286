#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int n = (size + 15) / 16;
    return {.about = "first-to-last sum of terms that cancel",
            .items = 32,
            .n = n,
            .inputs = {{"x", 32 * n, cancelling()}},
            .outputs = {{"sum"}},
            .routine = {Standard::sum}};
  }

  template <class T, class Accumulator>
  FPMATRIX_FUNCTION static void run(int i, int n, const T* x, T* out) {
    Accumulator sum = Accumulator(0);
    for (int k = 0; k < n; ++k) sum += Accumulator(x[i * n + k]);
    out[i] = T(sum);
  }
};
