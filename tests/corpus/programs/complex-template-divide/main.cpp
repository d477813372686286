#include <complex>
#include <cstdio>

template <class Number>
void normalise(Number* row, int n) {
    for (int i = n - 1; i >= 0; --i)
        row[i] /= row[0];
}

int main() {
    volatile double tiny = 1e-170;
    std::complex<double> row[2] = {{tiny, tiny}, {2 * tiny, 0}};
    double plain[2] = {tiny, 4 * tiny};
    normalise(row, 2);
    normalise(plain, 2);
    std::printf("%g%+gi and %g\n", row[1].real(), row[1].imag(), plain[1]);
}
