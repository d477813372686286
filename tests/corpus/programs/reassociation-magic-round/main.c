#include <stdio.h>
#include "round.h"

static volatile double reading[3] = {2.25, 7.75, -3.125};

int main(void)
{
    for (int i = 0; i < 3; i++) {
        double doubled = reading[i] * 2;
        printf("%g -> %g\n", doubled, nearest(doubled + 0.125));
    }
    return 0;
}
