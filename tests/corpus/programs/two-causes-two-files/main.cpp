#include <cstdio>
#include <cstdlib>

double or_default(double x, double fallback);

int main() {
    const double weeks = std::atof("49");
    std::printf("price %g\n", or_default(std::atof("nan"), 2.5));
    std::printf("days %g\n", weeks * 7);
    std::printf("cycles %.17g\n", weeks / 49);
}
