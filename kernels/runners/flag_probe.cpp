// Code that every flag in variants/axes.json should change. A flag that leaves it unchanged is
// being ignored. It needs no header, so 32-bit flags can be tested without 32-bit libraries.
#if defined(__CUDACC__) || defined(__HIP__)
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#define PROBE __global__ void
#define LIBRARY(NAME) NAME##f
#elif defined(__FAST_MATH__)
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS  // NOLINT: the C header alone, which is far quicker to read
#include <math.h>                        // Declares libmvec's functions.
#define PROBE void
#define LIBRARY(NAME) NAME##f
#else
#define PROBE void
#define LIBRARY(NAME) __builtin_##NAME##f
#endif

PROBE contraction(const float* x, float* out) {
  out[0] = x[0] * x[1] + x[2];
}

PROBE regrouping(const double* x, double* out) {
  const double sum = x[0] + x[1];
  out[0] = sum - x[1];
}

PROBE division(const float* x, float* out) {
  out[0] = x[0] / 49 + x[1] / x[2];
}

PROBE roots(const float* x, float* out) {
  out[0] = 1 / LIBRARY(sqrt)(x[0]);
  out[1] = LIBRARY(sqrt)(x[1]);
}

PROBE sine(const float* x, float* out) {
  out[0] = LIBRARY(sin)(x[0]);
}

PROBE special_values(const float* x, float* out) {
  const float value = x[0];
  out[0] = value + 0;
  out[1] = value != value ? 1 : 0;  // NOLINT(misc-redundant-expression): the test for NaN
}

PROBE by_constant(const double* x, double* out) {
  out[0] = x[0] / 49;
}

PROBE nan_test(const double* x, double* out) {
  out[0] = x[0] != x[0] ? x[1] : x[2];  // NOLINT(misc-redundant-expression): the test for NaN
}

PROBE plus_zero(const double* x, double* out) {
  out[0] = x[0] + 0;
}

PROBE loops(const float* __restrict x, float* __restrict out, int n) {
  for (int i = 0; i < n; ++i) out[i] = x[i] * 3;
  for (int i = 0; i < 1024; ++i) out[n + i] = LIBRARY(exp)(x[i]);
}

#if !defined(__CUDACC__) && !defined(__HIP__)
PROBE complex_division(const __complex__ double* x, __complex__ double* out) {
  out[0] = x[0] / x[1];
}

int main() {}
#endif
