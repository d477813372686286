#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int n = (size + 3) / 4;
    return {.about = "a sum: a tree over threads on a GPU, a loop on the host",
            .items = 16,
            .n = n,
            .inputs = {{"x", 16 * n, uniform(0, 1)}},
            .outputs = {{"sum"}},
            .routine = {Standard::sum}};
  }

  template <class T, class Accumulator>
  FPMATRIX_FUNCTION static void run(int i, int n, const T* x, T* out) {
    out[i] = T(fpmatrix::team_sum<Accumulator>(x + i * n, n));
  }
};
