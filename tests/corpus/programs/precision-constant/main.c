#include <stdio.h>

static volatile double inches = 12.0;

int main(void)
{
    double half = inches * 0.5;
    double metres = inches * 0.0254;
    printf("half %g in, %.17g m\n", half, metres);
    return 0;
}
