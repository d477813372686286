#include <cstdio>
#include "filter.hpp"

int main(int argc, char**) {
    Echo echo(0.25f * argc);
    int steps = 0;
    while (steps < 500 && echo.step()) ++steps;
    std::printf("silent after %d steps\n", steps);
}
