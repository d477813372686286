#include <stdio.h>
#include "field.h"

static double u[CELLS];

int main(void)
{
    fill(u, CELLS);
    printf("edge %.17g\n", u[1] - u[CELLS - 1]);
    printf("mean %.17g\n", total(u, CELLS) / CELLS);
    return 0;
}
