#include <cstdio>

__host__ __device__ double cube(double a) {
  return a + a * a * a;
}

__global__ void cubes(double* values) {
  values[threadIdx.x] = cube(values[threadIdx.x]);
}

int main() {
  constexpr int count = 256;
  double inputs[count], results[count];
  for (int i = 0; i < count; ++i) inputs[i] = 1.0 / (1 + 0.01 * i);
  double* device;
  cudaMalloc(&device, sizeof inputs);
  cudaMemcpy(device, inputs, sizeof inputs, cudaMemcpyHostToDevice);
  cubes<<<1, count>>>(device);
  cudaMemcpy(results, device, sizeof results, cudaMemcpyDeviceToHost);
  int mismatches = 0;
  for (int i = 0; i < count; ++i) mismatches += results[i] != cube(inputs[i]);
  std::printf("%d mismatches\n", mismatches);
}
