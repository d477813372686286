// Kernels in the shape that a study gives them, for the host or for a GPU.
#pragma once

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define ENTRY extern "C" __global__
#define EACH_ITEM if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < items)
#define INLINE __device__ __forceinline__
INLINE __half magnitude(__half x) { return __habs(x); }
INLINE __nv_bfloat16 magnitude(__nv_bfloat16 x) { return __habs(x); }
#else
#define ENTRY extern "C"
#define EACH_ITEM for (int i = 0; i < items; ++i)
#define INLINE inline __attribute__((always_inline))
INLINE long double magnitude(long double x) { return __builtin_fabsl(x); }
INLINE long double root(long double x) { return __builtin_sqrtl(magnitude(x)); }
#endif
INLINE float magnitude(float x) { return __builtin_fabsf(x); }
INLINE double magnitude(double x) { return __builtin_fabs(x); }
INLINE float root(float x) { return __builtin_sqrtf(magnitude(x)); }
INLINE double root(double x) { return __builtin_sqrt(magnitude(x)); }

#define KERNEL(NAME, TYPE, ...)                                                           \
  ENTRY void NAME(int items, int n, const TYPE* __restrict a, const TYPE* __restrict b,   \
                  const TYPE* __restrict c, TYPE* __restrict out) {                       \
    using T = TYPE;                                                                       \
    EACH_ITEM { __VA_ARGS__ }                                                             \
  }

template <class T>
using Kernel = void (*)(int, int, const T*, const T*, const T*, T*);

/// Prints the inputs, then the outputs for each count of items. Item i starts at i * stride.
template <class T>
void exercise(const char* name, Kernel<T> kernel, int stride);
