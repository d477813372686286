// About one quotient in 4,000 shows a second rounding, hence the many items.
#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    return {.about = "one division, stored at once",
            .items = 4 * size,
            .inputs = {{"x", 4 * size, uniform(1, 2)}, {"y", 4 * size, uniform(1, 2)}},
            .outputs = {{"x / y"}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int /*n*/, const T* x, const T* y, T* out) {
    out[i] = x[i] / y[i];
  }
};
