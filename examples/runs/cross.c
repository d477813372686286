#include <stdio.h>

volatile double x = 0.1;
volatile double y = 0.3;

int main(void) {
  printf("%.17g\n", x * y - y * x);
}
