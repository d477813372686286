#include <array>
#include <cstdio>

using Row = std::array<float, 32>;
Row mass, volume, density;

__attribute__((noinline)) void update() {
    for (std::size_t i = 0; i < density.size(); ++i)
        density[i] = mass[i] / volume[i];
}

int main(int argc, char**) {
    for (int i = 0; i < 32; ++i) {
        mass[i] = 3 * i + argc;
        volume[i] = 7 * i + 2 * argc;
    }
    update();
    for (float d : density) std::printf("%.9g\n", d);
}
