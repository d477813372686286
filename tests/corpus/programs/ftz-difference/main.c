#include <stdio.h>

static volatile double upper = 3.0e-308, lower = 2.5e-308;

int main(void)
{
    double middle = upper + lower;
    double gap = upper - lower;
    printf("sum %g, gap %g\n", middle, gap);
    return 0;
}
