#include <cstdio>

// The PTX has two products and a difference. ptxas fuses them, unless it is debugging.
__global__ void determinant(double* m) {
  m[4] = m[0] * m[3] - m[1] * m[2];  // determinant
}

int main() {
  double host[5] = {0.1, 0.3, 0.3, 0.9, 0};
  double* device;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
  determinant<<<1, 1>>>(device);
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  std::printf("%a\n", host[4]);
}
