"""Programs that the tests of toolchains share."""

DOT = """#include <stdio.h>
float x[1000], y[1000];
__attribute__((noinline)) float dot(int n) {
  float s = 0;
  for (int i = 0; i < n; ++i)
    s += x[i] * y[i]; // here
  return s;
}
int main(int argc, char** argv) {
  for (int i = 0; i < 1000; ++i) x[i] = 1.1f + 1.f / (i + argc), y[i] = i % 7 - 3.003f;
  printf("%.9g\\n", dot(999 + argc));
}
"""

FUSED = """#include <stdio.h>
volatile double a = 0.1, b = 10;
int main(void) {
  double rest = a * b - 1; // here
  printf("%.17g\\n", rest);
}
"""

QUOTIENT = """#include <stdio.h>
volatile float in[4] = {3e-25f, 4e-25f, 1e-25f, -2e-25f};
int main(void) {
  float _Complex a = __builtin_complex(in[0], in[1]), b = __builtin_complex(in[2], in[3]);
  float _Complex q = a / b; // here
  printf("%.9g %.9g\\n", __real__ q, __imag__ q);
}
"""

FORTRAN = """program sample
  real(8) :: a, b, rest
  character(9) :: text = "0.1 10"
  read (text, *) a, b
  rest = a * b - 1 ! here
  print *, rest
end
"""
