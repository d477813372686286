#include <cstdio>

volatile double stiffness = 0.1, stretch = 30.0, weight = 3.0;

int main() {
    const auto spring = [](double k, double x) { return k * x; };
    const double pull = spring(stiffness, stretch);
    const double net = pull - weight;
    std::printf("load %g, net force %.17g\n", weight / 4, net);
}
