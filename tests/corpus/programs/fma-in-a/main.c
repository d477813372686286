#include <stdio.h>

static volatile double rate = 0.1, years = 30.0, owed = 3.0;

int main(void)
{
    double half = years / 2;
    double interest = rate * years;
    double left = interest - owed;
    printf("half way %g, left %.17g\n", half, left);
    return 0;
}
