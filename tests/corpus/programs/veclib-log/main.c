#include <math.h>
#include <stdio.h>

enum { N = 64 };
float count[N], entropy[N];

__attribute__((noinline)) static void measure(void)
{
    for (int i = 0; i < N; i++)
        entropy[i] = logf(count[i]);
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < N; i++)
        count[i] = (i + argc) * 0.625f;
    measure();
    for (int i = 0; i < N; i++)
        printf("%.9g\n", entropy[i]);
    return 0;
}
