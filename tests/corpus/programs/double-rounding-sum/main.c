#include <stdio.h>

static volatile double count = 9007199254740994.0, nearly_one = 0.9999847412109375;
static volatile double total, half;

int main(void)
{
    half = count / 2;
    total = count + nearly_one;
    printf("half %.1f\ntotal %.1f\n", half, total);
    return 0;
}
