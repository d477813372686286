#include "driver/intervene/source/sites/cuda.hpp"

#include <algorithm>

namespace fpmatrix::sites {

std::string cuda_prelude() {
  return R"(#pragma clang system_header
#if __has_include(<cuda_runtime.h>)
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#endif
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define __host__ __attribute__((annotate("__host__")))
#define __device__ __attribute__((annotate("__device__")))
#define __global__ __attribute__((annotate("__global__")))
#define __constant__ __attribute__((annotate("__constant__")))
#define __managed__ __device__
#define __shared__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __grid_constant__
#define FPM_REAL(name) float name##f(float); double name(double); float name(float);
FPM_REAL(rsqrt) FPM_REAL(rcbrt) FPM_REAL(sinpi) FPM_REAL(cospi) FPM_REAL(erfinv) FPM_REAL(erfcinv)
FPM_REAL(erfcx) FPM_REAL(normcdf) FPM_REAL(normcdfinv)
#define FPM_ROUNDED(type, name, ...) type name##_rn(__VA_ARGS__), name##_rz(__VA_ARGS__), \
  name##_ru(__VA_ARGS__), name##_rd(__VA_ARGS__);
#define FPM_BASIC(T, p) FPM_ROUNDED(T, p##add, T, T) FPM_ROUNDED(T, p##sub, T, T) \
  FPM_ROUNDED(T, p##mul, T, T) FPM_ROUNDED(T, p##div, T, T) FPM_ROUNDED(T, p##sqrt, T) \
  FPM_ROUNDED(T, p##rcp, T)
FPM_BASIC(float, __f) FPM_BASIC(double, __d)
FPM_ROUNDED(float, __fmaf, float, float, float) FPM_ROUNDED(double, __fma, double, double, double)
FPM_ROUNDED(int, __float2int, float) FPM_ROUNDED(float, __int2float, int)
FPM_ROUNDED(float, __double2float, double) FPM_ROUNDED(int, __double2int, double)
float __frsqrt_rn(float), __saturatef(float), __fdividef(float, float), fdividef(float, float);
float rhypotf(float, float), __int_as_float(int), __uint_as_float(unsigned);
double rhypot(double, double), __longlong_as_double(long long);
int __float_as_int(float), __popc(unsigned), __ffs(int), __clz(int);
unsigned __float_as_uint(float), __ballot_sync(unsigned, int), __activemask();
long long __double_as_longlong(double), clock64();
void __syncthreads(), __syncwarp(unsigned = ~0u), __threadfence(), __threadfence_block();
#define FPM_EXTREME(T) T min(T, T), max(T, T);
FPM_EXTREME(int) FPM_EXTREME(unsigned) FPM_EXTREME(long) FPM_EXTREME(unsigned long)
FPM_EXTREME(long long) FPM_EXTREME(float) FPM_EXTREME(double)
double min(float, double), min(double, float), max(float, double), max(double, float);
template <class T> struct fpm_same { typedef T type; };
#define FPM_ATOMIC(name) template <class T> T name(T*, typename fpm_same<T>::type);
FPM_ATOMIC(atomicAdd) FPM_ATOMIC(atomicSub) FPM_ATOMIC(atomicMin) FPM_ATOMIC(atomicMax)
FPM_ATOMIC(atomicExch) FPM_ATOMIC(atomicOr) FPM_ATOMIC(atomicAnd) FPM_ATOMIC(atomicInc)
template <class T> T atomicCAS(T*, typename fpm_same<T>::type, typename fpm_same<T>::type);
#define FPM_SHUFFLE(name) template <class T> T name(unsigned, T, int, int = 32);
FPM_SHUFFLE(__shfl_sync) FPM_SHUFFLE(__shfl_up_sync) FPM_SHUFFLE(__shfl_down_sync)
FPM_SHUFFLE(__shfl_xor_sync)
template <class T> T __ldg(const T*);
#define __CUDACC__ 1
#ifdef FPM_DEVICE_PASS
#define __CUDA_ARCH__ 900
#endif
)";
}

std::string without_launches(std::string text) {
  for (auto begin = text.find("<<<"); begin != std::string::npos;
       begin = text.find("<<<", begin + 3)) {
    const auto end = text.find(">>>", begin);
    if (end == std::string::npos || end > text.find_first_of(";\"", begin)) continue;
    const auto first = text.begin() + static_cast<std::ptrdiff_t>(begin);
    const auto is_code = [](char each) { return each != '\n' && each != '\\'; };
    std::replace_if(first, first + static_cast<std::ptrdiff_t>(end + 3 - begin), is_code, ' ');
  }
  return text;
}

}  // namespace fpmatrix::sites
