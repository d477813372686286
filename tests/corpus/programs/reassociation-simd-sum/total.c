#include "field.h"

double total(const double *u, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += u[i];
    return sum;
}
