#include <stdio.h>

static volatile double sample[3] = {0.5, 1.25, 2.0};

__attribute__((noinline)) static double product(int n)
{
    double result = 1;
    for (int i = 0; i < n; i++)
        result *= sample[i];
    return result / 4;
}

__attribute__((noinline)) static double sum(int n)
{
    double result;
    for (int i = 0; i < n; i++)
        result += sample[i];
    return result;
}

int main(int argc, char **argv)
{
    (void)argv;
    double p = product(2 + argc);
    double s = sum(argc + 1);
    printf("product %g, sum %g\n", p, s);
    return 0;
}
