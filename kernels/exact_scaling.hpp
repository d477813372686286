// Exact in every format, fused or not. Only an x87 unit set to fewer bits than x has can change it.
#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    return {.about = "4*x - 2*x, which never rounds: the control",
            .items = size,
            .inputs = {{"x", size, uniform(1, 2)}},
            .outputs = {{"y"}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int /*n*/, const T* x, T* out) {
    out[i] = T(4) * x[i] - T(2) * x[i];
  }
};
