// fpmatrix explain errno.c --a 'gcc -O2' --b 'gcc -O2 -fno-math-errno'
#include <errno.h>
#include <math.h>
#include <stdio.h>

int main(void) {
  volatile double variance = -1e-18;
  errno = 0;
  double deviation = sqrt(variance);  // The difference starts here.
  printf("%.17g\n", errno == EDOM ? 0 : deviation);
}
