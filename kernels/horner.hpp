#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    return {.about = "Horner's rule for (x-1)^5 expanded, near its root, and the sign",
            .items = size,
            .inputs = {{"x", size, uniform(0.9375, 1.0625)}},
            .outputs = {{"p"}, decision("p < 0")}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int /*n*/, const T* x, T* out) {
    const T t = x[i];
    const T p = ((((t - T(5)) * t + T(10)) * t - T(10)) * t + T(5)) * t - T(1);
    out[2 * i] = p;
    out[2 * i + 1] = p < T(0) ? T(1) : T(0);
  }
};
