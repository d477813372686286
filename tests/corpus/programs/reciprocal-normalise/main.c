#include <stdio.h>

static volatile double votes[3] = {49.0, 5.0, 44.0};

int main(void)
{
    double yes = votes[0], no = votes[1], absent = votes[2];
    double all = votes[0] * 2;
    printf("%.17g %.17g %.17g\n", yes / all, no / all, absent / all);
    printf("margin %g\n", yes - no);
    return 0;
}
