// The lines marked FP, and no others, can be pinned.
#include <cstdio>

#ifdef __CUDACC__
#define BOTH __host__ __device__
#endif

BOTH double residual(double x, double y) { return x * y - 1; } // FP

template <class T>
__device__ T ratio(T x, T y) { return x / y; } // FP

__global__ void __launch_bounds__(32) compute(const float* in, double* out) {
    __shared__ float x[32];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    x[i] = in[0] + i; // FP
    __syncthreads();
    float* results = reinterpret_cast<float*>(out + 1) + 6 * i;
    results[0] = x[i] * in[1] - x[31 - i] * in[0]; // FP
    results[1] = ratio(x[i], in[1]);
    results[2] = sqrtf(x[i]); // FP
    results[3] = expf(x[i]); // FP
    results[4] = x[i] * in[2]; // FP
#ifdef __CUDA_ARCH__
    results[5] = max(sinf(x[i]), __shfl_sync(~0u, in[2], 0)); // FP
#endif
    if (i == 0) out[0] = residual(0.1, ratio(100, 10 + (int)blockIdx.x));
}

int main() {
    float* in;
    double* out;
    if (cudaMallocManaged(&in, 64) != cudaSuccess) return 0;
    cudaMallocManaged(&out, 1024);
    in[0] = 0.1f, in[1] = 49.3f, in[2] = 1e-41f;
    compute<<<1, 32>>>(in, out);
    cudaDeviceSynchronize();
    printf("%a %a\n", out[0], residual(0.1, 10));
    for (int column = 0; column < 6; ++column) {
        unsigned digest = 0;
        for (int i = 0; i < 32; ++i) digest = digest * 31 + reinterpret_cast<unsigned*>(out + 1)[6 * i + column];
        printf("%08x\n", digest);
    }
}
