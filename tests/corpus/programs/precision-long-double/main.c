#include <stdio.h>

static volatile double balance = 1e17, deposit = 3.0;

int main(void)
{
    double fee = deposit / 4;
    double gain = (double)(((long double)balance + deposit) - balance);
    printf("fee %g, gain %g\n", fee, gain);
    return 0;
}
