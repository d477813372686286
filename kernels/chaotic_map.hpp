#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    const int items = (size + 63) / 64;
    const int n = 100;
    return {.about = "100 steps of x = 1 - r*x*x, which amplifies any last bit",
            .items = items,
            .n = n,
            .inputs = {{"start", items, uniform(-1, 1)}, {"r", items, uniform(1.875, 1.9375)}},
            .outputs = {{"x"}, decision("x > 0")}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int n, const T* start, const T* r, T* out) {
    const T rate = r[i];
    T x = start[i];
    for (int step = 0; step < n; ++step) x = T(1) - rate * x * x;
    out[2 * i] = x;
    out[2 * i + 1] = x > T(0) ? T(1) : T(0);
  }
};
