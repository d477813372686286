#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    return {.about = "a + a*a*a in one expression",
            .items = size,
            .inputs = {{"a", size, uniform(0, 1)}},
            .outputs = {{"b"}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int /*n*/, const T* a, T* b) {
    b[i] = a[i] + a[i] * a[i] * a[i];
  }
};
