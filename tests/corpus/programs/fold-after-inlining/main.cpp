#include <cmath>
#include <cstdio>

static int cells_per_edge(double cells) {
    return static_cast<int>(std::ceil(std::cbrt(cells)));
}

int main(int argc, char**) {
    std::printf("spacing %g\n", 1.5 * argc);
    std::printf("%d cells per edge\n", cells_per_edge(27));
}
