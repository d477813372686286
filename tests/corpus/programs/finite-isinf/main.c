#include <math.h>
#include <stdio.h>

static volatile double growth = 1e60;

int main(void)
{
    double size = 1;
    int steps = 0;
    for (; steps < 10; steps++) {
        size *= growth;
        if (isinf(size))
            break;
    }
    printf("stopped after %d steps\n", steps);
    return 0;
}
