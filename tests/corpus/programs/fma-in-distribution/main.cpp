#include <cstdio>
#include <random>

int main(int argc, char**) {
    std::minstd_rand engine(argc);
    std::uniform_real_distribution<double> height(1.3, 2.05);
    double tallest = 0;
    for (int i = 0; i < 8; ++i) {
        const double h = height(engine);
        if (h > tallest) tallest = h;
        std::printf("%.17g\n", h);
    }
    std::printf("tallest %.2f\n", tallest);
}
