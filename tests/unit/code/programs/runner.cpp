#include <stdio.h>
#include <stdlib.h>

#include "harness.hpp"

constexpr int outputs = 64;
constexpr int length = 256;

template <class T>
void print(const char* name, int count, const T* values, int size) {
  printf("%s %d", name, count);
  for (int k = 0; k < size; ++k) {
    if constexpr (sizeof(T) == 2) {
      printf(" %a", float(values[k]));
    } else {
      printf(" %La", static_cast<long double>(values[k]));
    }
  }
  puts("");
}

template <class T>
void exercise(const char* name, Kernel<T> kernel, int stride) {
  T* a = nullptr;
#ifdef __CUDACC__
  if (cudaMallocManaged(&a, 4 * length * sizeof(T)) != cudaSuccess) exit(1);
#else
  a = static_cast<T*>(malloc(4 * length * sizeof(T)));
#endif
  T* out = a + 3 * length;
  unsigned long long state = 1;
  for (int k = 0; k < 3 * length; ++k) {
    state = state * 6364136223846793005 + 1442695040888963407;
    const long double value = (0.5L + state * 0x1.8p-64L) * (state >> 40 & 1 ? -1 : 1);
    if constexpr (sizeof(T) == 2) {
      a[k] = T(float(value));
    } else {
      a[k] = T(value);
    }
  }
  print(name, 0, a, 3 * length);
  // Powers of two, so that one call never mixes a vector loop with its tail.
  for (int count = 1; count <= outputs; count *= 2) {
    for (int first = 0; first < outputs; first += count) {
      const T* in = a + first * stride;
#ifdef __CUDACC__
      kernel<<<1, outputs>>>(count, count, in, in + length, in + 2 * length, out + first);
      if (cudaDeviceSynchronize() != cudaSuccess) exit(1);
#else
      kernel(count, count, in, in + length, in + 2 * length, out + first);
#endif
    }
    print(name, count, out, outputs);
  }
}

#ifndef __CUDACC__
template void exercise(const char*, Kernel<float>, int);
template void exercise(const char*, Kernel<double>, int);
template void exercise(const char*, Kernel<long double>, int);
#endif
