#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  double length = argc > 1 ? atof(argv[1]) : 98;
  double tiles = length / 49.0;
  printf("length in tiles %.17g\n", tiles);
  printf("whole tiles %d\n", (int)tiles);
}
