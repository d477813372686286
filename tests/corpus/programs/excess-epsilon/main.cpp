#include <cstdio>

template <class Real>
int significand_bits(Real one) {
    int bits = 0;
    Real step = one;
    while (one + step != one) {
        step /= 2;
        ++bits;
    }
    return bits;
}

int main(int argc, char**) {
    std::printf("float %d, double %d\n", significand_bits<float>(argc), significand_bits<double>(argc));
}
