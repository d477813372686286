#include <stdio.h>

__attribute__((noinline)) float negated(float *value, unsigned *bits)
{
    *value = *value * 2.0f;
    *bits ^= 0x80000000u;
    return *value;
}

int main(int argc, char **argv)
{
    (void)argv;
    float x = 1.25f * argc;
    printf("half %g\n", x / 2);
    printf("negated %g\n", negated(&x, (unsigned *)&x));
    return 0;
}
