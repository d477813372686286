// Each argument names one operation to run on the device.
#include <cstdio>
#include <cstring>

__device__ float side(float a, float b, float c) {
  return a * b - c;  // fmad
}

template <class T>
__device__ T decayed(T x) {
  return x * T(1e-40f);  // ftz
}

__global__ void apply(int which, const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float v = x[i];
  const float w = x[n - 1 - i];
  float r = v + w;
  if (which == 0) r = side(v, w, r);
  if (which == 1) r = decayed(v);
  if (which == 2) r = v / w;    // div
  if (which == 3) r = sqrtf(v);  // sqrt
  if (which == 4) r = sinf(v);   // sin
  y[i] = r;
}

int main(int argc, char** argv) {
  const char* names[] = {"fmad", "ftz", "div", "sqrt", "sin"};
  const int n = 64;
  float x[n], y[n], *dx, *dy;
  for (int i = 0; i < n; ++i) x[i] = (i * 7919 % 1000 + 1) * 0.00731f;
  cudaMalloc(&dx, sizeof x);
  cudaMalloc(&dy, sizeof y);
  cudaMemcpy(dx, x, sizeof x, cudaMemcpyHostToDevice);
  for (int which = 0; which < 5; ++which) {
    for (int k = 1; k < argc; ++k) {
      if (std::strcmp(argv[k], names[which]) != 0) continue;
      apply<<<1, n>>>(which, dx, dy, n);
      cudaMemcpy(y, dy, sizeof y, cudaMemcpyDeviceToHost);
      for (int i = 0; i < n; ++i) std::printf("%s %d %a\n", names[which], i, y[i]);
    }
  }
}
