// The lines marked FP, and no others, can be pinned.
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdio>
#include <map>
#include <numeric>
#include <random>
#include <vector>

struct Dual {
    double value, slope;
};
Dual operator*(Dual x, Dual y) { return {x.value * y.value, x.value * y.slope + x.slope * y.value}; } // FP
Dual operator-(Dual x, Dual y) { return {x.value - y.value, x.slope - y.slope}; } // FP

template <class T>
T cross(T a, T b, T c, T d) { return a * b - c * d; } // FP

template <class T>
T magnitude(T x) { return std::abs(x) / 49; } // FP

template <class To>
To narrowed(double x) { return static_cast<To>(x * 3 + 0.1); } // FP

template <int N>
double scaled(double x) { return x / N; } // FP

template <class T>
struct Mean {
    T total = 0;
    virtual void add(T x);
};
template <class T>
void Mean<T>::add(T x) { total += x * x; } // FP

template <class T>
T never_used(T x) { return x * 0.1 + 1; }

constexpr double poly(double x) { return x * x + 0.1 * x + 1; } // FP
static_assert(poly(0.0) == 1.0, "");
constexpr double at_two = poly(2.0) * 3 + 1;
const int count = 1.5 * 2 + 1;
volatile double in[] = {0.1, 0.7, 49.0, 3e200};
double early = in[0] * in[1] - 0.07; // FP

namespace shapes {
struct Circle {
    explicit Circle(double r) : area(M_PI * r * r - 1) {} // FP
    double area;
};
}  // namespace shapes

int main() {
    double a = in[0], b = in[1], n = in[2], huge = in[3];
    std::array<double, count> fixed{};
    const auto show = [](auto x) { std::printf("%a\n", double(x)); }; // FP
    show(cross(a, b, b, a));
    show(cross<float>(a, b, b, a)); // FP
    show(cross(1, 2, 3, 4));
    show(cross(Dual{a, b}, Dual{b, a}, Dual{b, a}, Dual{a, b}).slope);
    show(magnitude(n));
    show(magnitude(-100));
    show(narrowed<float>(a));
    show(narrowed<double>(a));
    show(scaled<49>(n));
    show(scaled<3>(n));
    Mean<double> mean;
    for (double x : {a, b, a}) mean.add(x);
    show(mean.total);
    show(poly(a));
    show(at_two);
    show(early);
    show(shapes::Circle(b).area);
    show([&] { return a * b - 0.07; }()); // FP
    std::vector<float> data(1000 + fixed.size());
    std::mt19937 engine(1);
    std::uniform_real_distribution<float> spread(0.1f, 7.3f);
    for (float& x : data) x = spread(engine); // FP
    show(std::accumulate(data.begin(), data.end(), 0.0f)); // FP
    show(std::inner_product(data.data(), data.data() + 99, data.data(), 0.0f)); // FP
    show(std::max(std::nan(""), a)); // FP
    show(std::min({a, b, n})); // FP
    show(std::uniform_real_distribution<double>(a, b)(engine)); // FP
    static_cast<double&>(n) = 3;
    show(std::pow(data[0], 3)); // FP
    std::complex<double> z(huge, huge);
    z /= std::conj(z); // FP
    show(std::norm(z * z + a)); // FP
    if (std::isnan(huge * huge * 0)) std::puts("not a number"); // FP
}
