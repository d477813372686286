#include <math.h>
#include <stdio.h>

enum { N = 64 };
double phase[N], wave[N];

__attribute__((noinline)) static void sample(void)
{
    for (int i = 0; i < N; i++)
        wave[i] = sin(phase[i]);
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < N; i++)
        phase[i] = (i + argc) * 0.625;
    sample();
    for (int i = 0; i < N; i++)
        printf("%.17g\n", wave[i]);
    return 0;
}
