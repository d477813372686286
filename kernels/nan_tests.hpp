#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int items = (size + 15) / 16;
    return {.about = "tests for NaN, and a comparison that NaN fails",
            .items = items,
            .inputs = {{"x", items, special()}, {"y", items, special()}},
            .outputs = {decision("isnan(x)"), decision("!(x < y)")}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int /*n*/, const T* x, const T* y, T* out) {
    out[2 * i] = fpmatrix::is_nan(x[i]) ? T(1) : T(0);
    out[2 * i + 1] = x[i] < y[i] ? T(0) : T(1);
  }
};
