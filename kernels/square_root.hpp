#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    return {.about = "square root and its reciprocal",
            .items = size,
            .inputs = {{"x", size, uniform(0.25, 4)}, {"y", size, uniform(0.25, 4)}},
            .outputs = {{"sqrt(x)"}, {"1 / sqrt(y)"}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int /*n*/, const T* x, const T* y, T* out) {
    out[2 * i] = fpmatrix::sqrt(x[i]);
    out[2 * i + 1] = T(1) / fpmatrix::sqrt(y[i]);
  }
};
