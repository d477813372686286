// fpmatrix explain standard-library.cpp --a clang++ --b 'clang++ -stdlib=libc++'
#include <cstdio>
#include <random>

int main() {
  std::minstd_rand engine(7);
  std::normal_distribution<double> normal;
  double sample = normal(engine);  // The difference starts here.
  std::printf("%.17g\n", sample);
}
