// Implements the kernel API on the host, with the calls that ordinary code would compile to.
#pragma once

// Under fast-math, math.h declares libmvec's vector forms. Otherwise the built-ins do the same and
// compile faster. The macro skips libstdc++'s wrapper of math.h, which is slower still.
#ifdef __FAST_MATH__
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <math.h>
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#define FPMATRIX_LIBM(NAME) ::NAME
#else
#define FPMATRIX_LIBM(NAME) __builtin_##NAME
#endif

#include "problem.hpp"

namespace fpmatrix {

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
// clang-format off
#define FPMATRIX_HOST_MATH(T, SUFFIX)                                                      \
  FPMATRIX_FUNCTION T abs(T x) { return __builtin_fabs##SUFFIX(x); }                       \
  FPMATRIX_FUNCTION T sqrt(T x) { return __builtin_sqrt##SUFFIX(x); }                      \
  FPMATRIX_FUNCTION T exp(T x) { return FPMATRIX_LIBM(exp##SUFFIX)(x); }                   \
  FPMATRIX_FUNCTION T log(T x) { return FPMATRIX_LIBM(log##SUFFIX)(x); }                   \
  FPMATRIX_FUNCTION T sin(T x) { return FPMATRIX_LIBM(sin##SUFFIX)(x); }                   \
  FPMATRIX_FUNCTION T cos(T x) { return FPMATRIX_LIBM(cos##SUFFIX)(x); }                   \
  FPMATRIX_FUNCTION T tanh(T x) { return FPMATRIX_LIBM(tanh##SUFFIX)(x); }                 \
  FPMATRIX_FUNCTION T pow(T x, T y) { return FPMATRIX_LIBM(pow##SUFFIX)(x, y); }           \
  FPMATRIX_FUNCTION T fma(T x, T y, T z) { return __builtin_fma##SUFFIX(x, y, z); }        \
  FPMATRIX_FUNCTION T copysign(T x, T y) { return __builtin_copysign##SUFFIX(x, y); }      \
  FPMATRIX_FUNCTION bool is_nan(T x) { return __builtin_isnan(x); }                        \
  FPMATRIX_FUNCTION bool is_inf(T x) { return __builtin_isinf(x); }                        \
  FPMATRIX_FUNCTION Complex<T> divide(Complex<T> x, Complex<T> y) {                        \
    const __complex__ T quotient = (__complex__ T){x.re, x.im} / (__complex__ T){y.re, y.im}; \
    return {__real__ quotient, __imag__ quotient};                                         \
  }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
FPMATRIX_HOST_MATH(float, f)
FPMATRIX_HOST_MATH(double, )
FPMATRIX_HOST_MATH(long double, l)
#undef FPMATRIX_HOST_MATH
#undef FPMATRIX_LIBM

template <class Sum, class T>
FPMATRIX_FUNCTION Sum team_sum(const T* terms, int n) {
  Sum sum = Sum(0);
  for (int k = 0; k < n; ++k) sum += Sum(terms[k]);
  return sum;
}

}  // namespace fpmatrix
