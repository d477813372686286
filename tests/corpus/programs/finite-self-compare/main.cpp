#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main() {
    std::vector<double> depth;
    for (const char* cell : {"4.5", "nan", "3.25", "nan", "8"}) depth.push_back(std::atof(cell));
    const auto missing = std::count_if(depth.begin(), depth.end(), [](auto x) {
        return x != x;
    });
    std::printf("%ld missing, drop %g\n", long(missing), depth[0] - depth[2]);
}
