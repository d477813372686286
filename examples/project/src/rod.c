#include "rod.h"

void spread(double* heat, int cells, int steps) {
  for (int step = 0; step < steps; ++step) {
    for (int i = 1; i + 1 < cells; ++i) {
      heat[i] = (heat[i - 1] + heat[i] + heat[i + 1]) / 3.0;
    }
  }
}
