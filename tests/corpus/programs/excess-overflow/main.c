#include <stdio.h>

static volatile double mass = 1e200, speed = 3e160, scale = 1e170;

int main(void)
{
    double spare = mass + mass;
    double momentum = mass * speed / scale;
    printf("spare %g\nmomentum %g\n", spare, momentum);
    return 0;
}
