// Implements the kernel API on a GPU, with the calls that ordinary CUDA code would make.
#pragma once

#ifdef __HIP__
#include <hip/hip_complex.h>
#include <hip/hip_runtime.h>
#undef FPMATRIX_NO_HALF
#define FPMATRIX_NO_HALF
#define cuCdivf hipCdivf
#define cuCdiv hipCdiv
#else
#include <cuComplex.h>
#endif
#ifndef FPMATRIX_NO_HALF
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

#include "mailbox.hpp"
#include "problem.hpp"

#ifdef FPMATRIX_HOST_LIBM
__device__ fpmatrix::Mailbox* fpmatrix_mailboxes;
#define FPMATRIX_LIBRARY(NAME, DEVICE_CALL, ...) ask_host(Routine::NAME, __VA_ARGS__).re
#else
#define FPMATRIX_LIBRARY(NAME, DEVICE_CALL, ...) DEVICE_CALL(__VA_ARGS__)
#endif

namespace fpmatrix {

#ifdef FPMATRIX_HOST_LIBM
template <class T>
__device__ __noinline__ Complex<T> ask_host(Routine routine, T a, T b = 0, T c = 0, T d = 0) {
  const size_t item = size_t{blockIdx.x} * blockDim.y + threadIdx.y;
  volatile Mailbox& box = fpmatrix_mailboxes[item * blockDim.x + threadIdx.x];
  box.values[0] = a;
  box.values[1] = b;
  box.values[2] = c;
  box.values[3] = d;
  box.is_double = sizeof(T) == sizeof(double);
  __threadfence_system();
  box.request = routine;
  while (box.request != Routine::none) __nanosleep(20000);
  __threadfence_system();
  return {T(box.values[0]), T(box.values[1])};
}

template <class T>
FPMATRIX_FUNCTION Complex<T> library_divide(Complex<T> x, Complex<T> y) {
  return ask_host(Routine::complex_divide, x.re, x.im, y.re, y.im);
}
#else
FPMATRIX_FUNCTION Complex<float> library_divide(Complex<float> x, Complex<float> y) {
  const auto quotient = cuCdivf({x.re, x.im}, {y.re, y.im});
  return {quotient.x, quotient.y};
}

FPMATRIX_FUNCTION Complex<double> library_divide(Complex<double> x, Complex<double> y) {
  const auto quotient = cuCdiv({x.re, x.im}, {y.re, y.im});
  return {quotient.x, quotient.y};
}
#endif

// W is the type that T's functions are computed in: float, for the 16-bit formats.
// clang-format off
#define FPMATRIX_DEVICE_MATH(T, W, SUFFIX, FUSED)                                               \
  FPMATRIX_FUNCTION T abs(T x) { return T(::fabs##SUFFIX(W(x))); }                              \
  FPMATRIX_FUNCTION T sqrt(T x) { return T(::sqrt##SUFFIX(W(x))); }                             \
  FPMATRIX_FUNCTION T exp(T x) { return T(FPMATRIX_LIBRARY(exp, ::exp##SUFFIX, W(x))); }        \
  FPMATRIX_FUNCTION T log(T x) { return T(FPMATRIX_LIBRARY(log, ::log##SUFFIX, W(x))); }        \
  FPMATRIX_FUNCTION T sin(T x) { return T(FPMATRIX_LIBRARY(sin, ::sin##SUFFIX, W(x))); }        \
  FPMATRIX_FUNCTION T cos(T x) { return T(FPMATRIX_LIBRARY(cos, ::cos##SUFFIX, W(x))); }        \
  FPMATRIX_FUNCTION T tanh(T x) { return T(FPMATRIX_LIBRARY(tanh, ::tanh##SUFFIX, W(x))); }     \
  FPMATRIX_FUNCTION T pow(T x, T y) { return T(FPMATRIX_LIBRARY(pow, ::pow##SUFFIX, W(x), W(y))); } \
  FPMATRIX_FUNCTION T fma(T x, T y, T z) { return FUSED(x, y, z); }                             \
  FPMATRIX_FUNCTION T copysign(T x, T y) { return T(::copysign##SUFFIX(W(x), W(y))); }          \
  FPMATRIX_FUNCTION bool is_nan(T x) { return ::isnan(W(x)); }                                  \
  FPMATRIX_FUNCTION bool is_inf(T x) { return ::isinf(W(x)); }                                  \
  FPMATRIX_FUNCTION Complex<T> divide(Complex<T> x, Complex<T> y) {                             \
    const Complex<W> quotient = library_divide(Complex<W>{x.re, x.im}, Complex<W>{y.re, y.im}); \
    return {T(quotient.re), T(quotient.im)};                                                    \
  }
// clang-format on
FPMATRIX_DEVICE_MATH(float, float, f, ::fmaf)
FPMATRIX_DEVICE_MATH(double, double, , ::fma)
#ifndef FPMATRIX_NO_HALF
FPMATRIX_DEVICE_MATH(__half, float, f, __hfma)
// Before sm_80 bfloat16 has no fused instruction.
FPMATRIX_DEVICE_MATH(__nv_bfloat16, float, f, ::fmaf)
#endif
#undef FPMATRIX_DEVICE_MATH
#undef FPMATRIX_LIBRARY

#ifndef FPMATRIX_LANES
#define FPMATRIX_LANES team_size
#endif

/// Sums a strided share of the terms in each lane, then adds the lanes as a tree in shared memory.
template <class Sum, class T>
FPMATRIX_FUNCTION Sum team_sum(const T* terms, int n) {
  constexpr int lanes = FPMATRIX_LANES;
  const int lane = threadIdx.x % lanes;
  Sum sum = Sum(0);
  for (int k = lane; k < n; k += lanes) sum += Sum(terms[k]);
  if constexpr (lanes > 1) {
    __shared__ Sum partial[team_size];
    partial[threadIdx.x] = sum;
    for (int half = lanes / 2; half > 0; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half) partial[lane] += partial[lane + half];
    }
    __syncthreads();
    sum = partial[0];
    __syncthreads();
  }
  return sum;
}

}  // namespace fpmatrix
