#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    return {.about = "a*b - c*d with products that nearly cancel",
            .items = size,
            .inputs = {{"a", size, uniform(1, 1.25)},
                       {"b", size, uniform(1, 1.25)},
                       {"c", size, uniform(1, 1.25)},
                       {"d", size, uniform(1, 1.25)}},
            .outputs = {{"difference"}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int /*n*/, const T* a, const T* b, const T* c,
                                    const T* d, T* out) {
    out[i] = a[i] * b[i] - c[i] * d[i];
  }
};
