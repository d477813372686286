#include <stdio.h>

int main(int argc, char** argv) {
  double level = argc;
  for (int step = 0; step < 1000; ++step) level = level * RATE + 0.001;
  printf("level %g\n", level);
}
