#include <cstdio>

template <int Width>
struct Grid {
    static constexpr int cell(double x) {
        return static_cast<int>(x / Width);
    }
};
static_assert(Grid<49>::cell(100.0) == 2, "cells are 49 wide");

int main(int argc, char**) {
    for (int step = argc; step < 4; ++step) {
        const double x = 49.0 * step;
        std::printf("%g is in cell %d, coarse cell %d\n", x, Grid<49>::cell(x), Grid<64>::cell(x));
    }
}
