#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int items = (size + 63) / 64;
    const int n = 5;
    return {.about = "LDL' solve of a perturbed 5 x 5 Hilbert system",
            .items = items,
            .n = n,
            .inputs = {{"shift", n * items, uniform(0.03125, 0.0625)},
                       {"b", n * items, uniform(-1, 1)}},
            .outputs = {{"x", n}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int n, const T* shift, const T* b, T* out) {
    // Row r holds L below the diagonal and D on it.
    T factors[5][5];
    T* x = out + i * n;
    for (int r = 0; r < n; ++r) {
      T rest = b[i * n + r];
      for (int c = 0; c <= r; ++c) {
        T entry = T(1) / T(r + c + 1);
        if (c == r) entry += shift[i * n + r];
        for (int k = 0; k < c; ++k) entry -= factors[r][k] * factors[c][k] * factors[k][k];
        factors[r][c] = c == r ? entry : entry / factors[c][c];
        if (c < r) rest -= factors[r][c] * x[c];
      }
      x[r] = rest;
    }
    for (int r = n - 1; r >= 0; --r) {
      T value = x[r] / factors[r][r];
      for (int k = r + 1; k < n; ++k) value -= factors[k][r] * x[k];
      x[r] = value;
    }
  }
};
