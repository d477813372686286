#include <math.h>
#include <stdio.h>

#define DISCRIMINANT(a, b, c) ((b) * (b) - 4 * (a) * (c))

static volatile double given[3] = {1.0, 0.2, 0.010000000000000002};

int main(void)
{
    double a = given[0], b = given[1], c = given[2];
    double vertex = -b / (a + a);
    double d = DISCRIMINANT(a, b, c);
    printf("vertex at %.17g\n", vertex);
    if (d < 0)
        printf("no real root\n");
    else
        printf("roots %.17g apart\n", sqrt(d) / a);
    return 0;
}
