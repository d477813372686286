#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int items = (size + 15) / 16;
    return {.about = "x + 0 and -(x - y), whose zeros have a set sign",
            .items = items,
            .inputs = {{"x", items, special()}, {"y", items, special()}},
            .outputs = {{"x + 0"}, {"-(x - y)"}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int /*n*/, const T* x, const T* y, T* out) {
    out[2 * i] = x[i] + T(0);
    out[2 * i + 1] = -(x[i] - y[i]);
  }
};
