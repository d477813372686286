// The store to b might change a, so the product must be rounded and stored before the addition.
#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    return {.about = "b = a*a*a, then b += a",
            .items = size,
            .inputs = {{"a", size, uniform(0, 1)}},
            .outputs = {{"b"}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int /*n*/, const T* a, T* b) {
    b[i] = a[i] * a[i] * a[i];
    b[i] += a[i];
  }
};
