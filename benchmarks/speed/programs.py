"""Five unlike programs, for the cost of a study."""

STREAMS = """\
#include <cmath>
#include <iostream>
#include <vector>

int main(int argc, char**) {
  std::vector<double> x(1000 * argc), y(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = std::sin(0.1 * i);
    y[i] = 1.0 / (i + 3);
  }
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += x[i] * y[i] / 49;
  std::cout << std::hexfloat << sum << '\\n';
}
"""
ROOTS = """\
#include <math.h>
#include <stdio.h>

int main(int argc, char** argv) {
  double x = argc;
  for (int step = 0; step < 40; step++) x -= (x * x * x - 2 * x - 5 + sin(x) / 7) / (3 * x * x - 2);
  printf("%a\\n", x);
}
"""
GRID = """\
void relax(int n, const float* restrict old, float* restrict next) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      const float* at = old + i * n + j;
      next[i * n + j] = 0.2f * *at + (at[-1] + at[1] + at[-n] + at[n]) / 5;
    }
}
"""
NORMS = """\
#include <math.h>
double norm(int n, const float* x) {
  double squares = 0;
  for (int i = 0; i < n; i++) squares += x[i] * x[i];
  return sqrt(squares / n);
}
"""
HEAT = """\
#include <stdio.h>
#include <stdlib.h>
void relax(int n, const float* old, float* next);
double norm(int n, const float* x);

int main(int argc, char** argv) {
  int n = 40 * argc;
  float *a = calloc(n * n, sizeof *a), *b = calloc(n * n, sizeof *b);
  for (int i = 0; i < n * n; i++) a[i] = i % 13 / 3.0f;
  for (int step = 0; step < 20; step++) {
    relax(n, a, b);
    relax(n, b, a);
    printf("%d %.17g\\n", step, norm(n * n, a));
  }
}
"""
TRANSFORM = """\
#include <complex>
#include <cstdio>
#include <valarray>

using Signal = std::valarray<std::complex<double>>;

void transform(Signal& x) {
  const std::size_t half = x.size() / 2;
  if (half == 0) return;
  Signal even = x[std::slice(0, half, 2)], odd = x[std::slice(1, half, 2)];
  transform(even);
  transform(odd);
  for (std::size_t k = 0; k < half; ++k) {
    const auto turned = std::polar(1.0, -M_PI * k / half) * odd[k];
    x[k] = even[k] + turned;
    x[k + half] = even[k] - turned;
  }
}

int main(int argc, char**) {
  Signal x(256 * argc);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = 1.0 / std::complex<double>(i + 1, 3);
  transform(x);
  for (int k = 0; k < 4; ++k) std::printf("%a %a\\n", x[k].real(), x[k].imag());
}
"""
GRADIENTS = """\
program gradients
  implicit none
  integer, parameter :: n = 30
  real(8) :: a(n, n), x(n), r(n), p(n), q(n), old, step
  integer :: i, j
  do concurrent (i = 1:n, j = 1:n)
    a(i, j) = 1d0 / (i + j - 1) + merge(1d0, 0d0, i == j)
  end do
  x = 0
  r = [(sin(0.3d0 * i), i = 1, n)]
  p = r
  do i = 1, 8
    q = matmul(a, p)
    old = dot_product(r, r)
    step = old / dot_product(p, q)
    x = x + step * p
    r = r - step * q
    p = r + dot_product(r, r) / old * p
  end do
  print '(es25.17)', x(1), sum(x), norm2(r)
end program
"""

PROGRAMS = {
    "C, one small file": {"main.c": ROOTS},
    "C, three files": {"main.c": HEAT, "grid.c": GRID, "norms.c": NORMS},
    "C++ with streams": {"main.cpp": STREAMS},
    "C++ with templates": {"main.cpp": TRANSFORM},
    "Fortran": {"main.f90": GRADIENTS},
}
