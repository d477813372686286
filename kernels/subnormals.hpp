#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int items = (size + 15) / 16;
    return {
        .about = "a product and a difference at the bottom of the range",
        .items = items,
        .inputs = {{"x", items, tiny()}, {"y", items, tiny()}, {"factor", items, uniform(0.25, 2)}},
        .outputs = {{"x * factor"}, decision("x - y == 0")}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int /*n*/, const T* x, const T* y, const T* factor,
                                    T* out) {
    out[2 * i] = x[i] * factor[i];
    out[2 * i + 1] = x[i] - y[i] == T(0) ? T(1) : T(0);
  }
};
