// fpmatrix explain evaluation-order.c --a clang --b gcc
#include <stdio.h>
#include <stdlib.h>

static double slope(double rise, double run) {
  return rise / run;
}

int main(void) {
  double value = slope(drand48() + 1, drand48() + 2);  // The difference starts here.
  printf("%.17g\n", value);
}
