#include <cstdio>
#include <numeric>
#include <vector>

int main(int argc, char**) {
    std::vector<float> rain(20000 * argc);
    for (std::size_t day = 0; day < rain.size(); ++day) rain[day] = int(day % 61) * 0.07f;
    const float total = std::accumulate(rain.begin(), rain.end(), 0.0f);
    std::printf("first week ends on %g, total %.9g\n", rain[6] * 2, total);
}
