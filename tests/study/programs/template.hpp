#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    return {.items = size, .inputs = {{"x", size, fpmatrix::uniform(1, 2)}}, .outputs = {{"y"}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int, const T* x, T* out) {
BODY
  }
};
