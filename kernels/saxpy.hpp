#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    return {.about = "alpha*x + y",
            .items = size,
            .inputs = {{"alpha", 1, uniform(1, 2)},
                       {"x", size, uniform(-1, 1)},
                       {"y", size, uniform(-1, 1)}},
            .outputs = {{"z"}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int /*n*/, const T* alpha, const T* x, const T* y,
                                    T* out) {
    out[i] = alpha[0] * x[i] + y[i];
  }
};
