#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int items = (size + 15) / 16;
    return {.about = "x * tanh(c), for arguments that an optimiser can see",
            .items = items,
            .inputs = {{"x", items, uniform(1, 2)}},
            .outputs = {{"x * tanh(0.046875)"}, {"x * tanh(0.125)"}}};
  }

  // gcc folds the calls with MPFR, correctly rounded; at these arguments glibc's result is not.
  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int /*n*/, const T* x, T* out) {
    T low = T(0.046875);
    T high = T(0.125);
    out[2 * i] = x[i] * fpmatrix::tanh(low);
    out[2 * i + 1] = x[i] * fpmatrix::tanh(high);
  }
};
