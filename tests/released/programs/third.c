#include <stdio.h>
volatile double five = 5;
int main(void) {
  printf("third %a\n", five / 3);
  printf("CC took 1 tick\n");
  FILE* file = fopen("third.bin", "wb");
  fwrite("\0\1\2", 1, 3, file);
  return fclose(file);
}
