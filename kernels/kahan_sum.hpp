#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int n = (size + 15) / 16;
    return {.about = "compensated sum of terms that cancel",
            .items = 32,
            .n = n,
            .inputs = {{"x", 32 * n, cancelling()}},
            .outputs = {{"sum"}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int n, const T* x, T* out) {
    T sum = T(0);
    T lost = T(0);
    for (int k = 0; k < n; ++k) {
      const T term = x[i * n + k] - lost;
      const T next = sum + term;
      lost = (next - sum) - term;
      sum = next;
    }
    out[i] = sum;
  }
};
