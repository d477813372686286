#include <math.h>
#include <stdio.h>

int main(void)
{
    float span = 0.375f;
    float tension = 4.0f;
    float slope = sinhf(span);
    float pull = sqrtf(tension);
    printf("slope %.9g, pull %.9g\n", slope, pull);
    return 0;
}
