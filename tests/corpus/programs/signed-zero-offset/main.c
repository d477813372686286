#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    double east = atof("-2.5");
    double north = atof("-0.0");
    double tidy = north + 0.0;
    double bearing = atan2(tidy, east);
    printf("range %g, bearing %.6f\n", fabs(east), bearing);
    return 0;
}
