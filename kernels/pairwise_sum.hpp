#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int n = (size + 15) / 16;
    return {.about = "pairwise sum of terms that cancel",
            .items = 32,
            .n = n,
            .inputs = {{"x", 32 * n, cancelling()}},
            .outputs = {{"sum"}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int n, const T* x, T* out) {
    // Works like a binary counter: each carry joins two subtrees of equal size.
    T subtrees[32];
    int depth = 0;
    for (int k = 0; k < n; ++k) {
      T sum = x[i * n + k];
      for (int carry = k; carry % 2 == 1; carry /= 2) sum = subtrees[--depth] + sum;
      subtrees[depth++] = sum;
    }
    T total = T(0);
    while (depth > 0) total = subtrees[--depth] + total;
    out[i] = total;
  }
};
