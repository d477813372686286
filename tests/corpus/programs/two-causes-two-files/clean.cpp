#include <cmath>

double or_default(double x, double fallback) {
    return std::isnan(x) ? fallback : x;
}
