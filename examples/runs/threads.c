#include <stdio.h>

int main(void) {
  double total = 0;
#pragma omp parallel for reduction(+ : total)
  for (int i = 1; i <= 100000; ++i) {
    total += 1.0 / i;
  }
  printf("%.17g\n", total);
}
