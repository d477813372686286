// fpmatrix explain conditional-source.c --a 'gcc -O2' --b 'gcc -O2 -mfma'
#include <math.h>
#include <stdio.h>

#ifdef FP_FAST_FMA  // The difference starts here.
#define TERMS 12
#else
#define TERMS 8
#endif

int main(void) {
  double sum = 1;
  for (int k = TERMS; k > 0; --k) sum = 1 + sum / k;
  printf("%.17g\n", sum);
}
