#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int items = (size + 7) / 8;
    return {.about = "complex division over a wide range",
            .items = items,
            .inputs = {{"x", 2 * items, wide(0.55)}, {"y", 2 * items, wide(0.55)}},
            .outputs = {{"re"}, {"im"}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int /*n*/, const T* x, const T* y, T* out) {
    using Complex = fpmatrix::Complex<T>;
    const Complex quotient =
        fpmatrix::divide(Complex{x[2 * i], x[2 * i + 1]}, Complex{y[2 * i], y[2 * i + 1]});
    out[2 * i] = quotient.re;
    out[2 * i + 1] = quotient.im;
  }
};
