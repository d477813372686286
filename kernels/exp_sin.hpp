#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int items = (size + 3) / 4;
    return {.about = "exp and sin from the maths library",
            .items = items,
            .inputs = {{"x", items, uniform(-8, 8)}},
            .outputs = {{"exp(x)"}, {"sin(x)"}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int /*n*/, const T* x, T* out) {
    const T argument = x[i];
    out[2 * i] = fpmatrix::exp(argument);
    out[2 * i + 1] = fpmatrix::sin(argument);
  }
};
