#include <cstdio>

template <class T>
T horner(T x) { return (x * 3 + 2) * x - T(0.5); }

int main(int argc, char**) {
    std::printf("%.9g %.17g %d\n", horner(1.5f * argc), horner(0.25 * argc), horner(argc));
}
