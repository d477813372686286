#include "field.h"

void fill(double *u, int n)
{
    for (int i = 0; i < n; i++)
        u[i] = (i * 37 % 1013) * 0.3337;
}
