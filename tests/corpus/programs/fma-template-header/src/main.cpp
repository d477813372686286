#include <alg/wedge.hpp>
#include <cstdio>

struct Mod7 {
    int v;
    Mod7 operator*(Mod7 o) const { return {v * o.v % 7}; }
    Mod7 operator-(Mod7 o) const { return {(v - o.v + 7) % 7}; }
};

float skew(float x, float y);

int main(int argc, char**) {
    std::printf("lattice %d\n", alg::wedge<int>({argc, 2}, {3, 4}));
    std::printf("modular %d\n", alg::wedge<Mod7>({{argc}, {2}}, {{3}, {4}}).v);
    std::printf("skew %.9g\n", skew(0.1f * argc, 0.7f));
}
