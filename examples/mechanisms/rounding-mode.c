// fpmatrix explain rounding-mode.c --a 'clang -O2 -frounding-math' --b 'clang -O2'
#include <fenv.h>
#include <stdio.h>

int main(void) {
  fesetround(FE_UPWARD);
  volatile double upper_bound = 1.0 / 3.0;  // The difference starts here.
  fesetround(FE_TONEAREST);
  printf("%.17g\n", upper_bound);
}
