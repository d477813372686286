// fpmatrix explain rounding-mode.c --a 'clang -O2 -frounding-math' --b 'clang -O2'
#include <fenv.h>
#include <stdio.h>

int main(void) {
  double parts = 3;
  fesetround(FE_UPWARD);
  volatile double upper_bound = 1 / parts;  // The difference starts here.
  fesetround(FE_TONEAREST);
  printf("%.17g\n", upper_bound);
}
