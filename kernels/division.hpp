#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    return {.about = "division by a variable and by a constant",
            .items = size,
            .inputs = {{"x", size, wide(0.4)}, {"y", size, wide(0.4)}},
            .outputs = {{"x / y"}, {"x / 49"}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int /*n*/, const T* x, const T* y, T* out) {
    const T numerator = x[i];
    out[2 * i] = numerator / y[i];
    out[2 * i + 1] = numerator / T(49);
  }
};
