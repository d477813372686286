// Computes on the host and on the device, and prints how often they disagree.
#include <cmath>
#include <cstdio>
#include <vector>

__host__ __device__ REAL model(REAL x) {
  const REAL shifted = x + REAL(0.25);
#if FORMULA == 0
  return shifted + shifted * shifted * shifted;  // cube
#elif FORMULA == 1
  return std::exp(shifted);  // exp
#else
  return shifted / REAL(3);
#endif
}

__global__ void apply(const REAL* x, REAL* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = model(x[i]);
}

int main() {
  const int n = 256;
  std::vector<REAL> x(n), y(n);
  for (int i = 0; i < n; ++i) x[i] = REAL(i) / REAL(97);
  REAL *dx, *dy;
  cudaMalloc(&dx, n * sizeof(REAL));
  cudaMalloc(&dy, n * sizeof(REAL));
  cudaMemcpy(dx, x.data(), n * sizeof(REAL), cudaMemcpyHostToDevice);
  apply<<<n / 64, 64>>>(dx, dy, n);
  cudaMemcpy(y.data(), dy, n * sizeof(REAL), cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += y[i] != model(x[i]);
  std::printf("mismatches: %d of %d\n", wrong, n);
  return wrong != 0;
}
