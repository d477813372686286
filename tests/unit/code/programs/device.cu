#include <cuda_fp16.h>

#define KERNEL extern "C" __global__ void

template <class T>
__device__ __forceinline__ T cross(const T* a, const T* b) {
  return a[0] * b[0] - a[1] * b[1];
}

KERNEL late(const float* a, const float* b, float* out) {
  out[0] = cross(a, b);
}
KERNEL late_half(const __half* a, const __half* b, __half* out) {
  out[0] = cross(a, b);
}
KERNEL cube(const double* a, const double*, double* out) {
  out[0] = a[0] + a[0] * a[0] * a[0];
}
KERNEL quotient(const float* a, const float* b, float* out) {
  out[0] = a[0] / b[0] + sqrtf(a[1]) / b[1];
}
KERNEL quotient_then_fma(const double* a, const double* b, double* out) {
  out[0] = a[0] / b[0] + a[1] * b[1];
}
KERNEL library(const float* a, const double* b, double* out) {
  out[0] = expf(a[0]);
  out[1] = sinf(a[1]);
  out[2] = logf(a[2]);
  out[3] = exp(b[0]);
  out[4] = log(b[1]);
  out[5] = cos(b[2]);
}
KERNEL library_then_fma(const float* a, const float* b, float* out) {
  out[0] = expf(a[0]) * b[0] + b[1];
  out[1] = sinf(a[1]) * 3.0f + 1.0f;
}
KERNEL rough(const float* a, const float* b, float* out) {
  out[0] = __fdividef(a[0], b[0]);
}
KERNEL horner(const float* a, const float*, float* out) {
  out[0] = ((a[0] * 0.3f + 0.7f) * a[0] + 1.9f) * a[0] + 0.1f;
}
