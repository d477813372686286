#include <math.h>
#include <stdio.h>

int main(void) {
  for (int i = 0; i < 20000; ++i) {
    const double height = sin(i * 0.001);
    printf("%.17g\n", height);
  }
}
