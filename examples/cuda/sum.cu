#include <cstdio>

constexpr int kCount = 1 << 20;

__global__ void add(const float* x, float* total) {
  float share = 0;
  for (int i = threadIdx.x; i < kCount; i += 32) share += x[i];
  for (int reach = 16; reach > 0; reach /= 2) share += __shfl_down_sync(~0U, share, reach);
  if (threadIdx.x == 0) *total = share;
}

int main() {
  float* x = nullptr;
  if (cudaMallocManaged(&x, (kCount + 1) * sizeof *x) != cudaSuccess) return 2;
  float on_host = 0;
  for (int i = 0; i < kCount; ++i) x[i] = i % 1000 / 999.0F;
  for (int i = 0; i < kCount; ++i) on_host += x[i];
  add<<<1, 32>>>(x, x + kCount);
  if (cudaDeviceSynchronize() != cudaSuccess) return 2;
  std::printf("CPU: %.9g\nGPU: %.9g\n", on_host, x[kCount]);
}
