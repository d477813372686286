#include <stdio.h>

static volatile double in[4] = {3e200, 4e200, 1e200, 2e200};

int main(void)
{
    double _Complex voltage, current;
    __real__ voltage = in[0], __imag__ voltage = in[1];
    __real__ current = in[2], __imag__ current = in[3];
    double _Complex both = voltage + current;
    double _Complex impedance = voltage / current;
    printf("sum %g%+gi\n", __real__ both, __imag__ both);
    printf("impedance %g%+gi\n", __real__ impedance, __imag__ impedance);
    return 0;
}
