#include <stdio.h>
#include <stdlib.h>

#include "rod.h"

enum { cells = 32 };

int main(int argc, char** argv) {
  double heat[cells] = {100};
  spread(heat, cells, argc > 1 ? atoi(argv[1]) : 50);
  for (int i = 8; i < cells; i += 8) printf("cell %d: %.17g\n", i, heat[i]);
}
