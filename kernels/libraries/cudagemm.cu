// GEMV and GEMM as people write them by hand. The lanes of an element each sum a strided share of
// its terms, and COMBINE says how the shares are joined.
enum class Combine { serial, tree, shuffle, atomic };

constexpr Combine combine = Combine::COMBINE;
constexpr int warp = 32;
constexpr int lanes = combine == Combine::serial ? 1 : BLOCK;
// Atomic sums are for lanes that no barrier can join, so each of their warps is a block.
constexpr int threads = combine == Combine::atomic ? warp : BLOCK;

__constant__ unsigned fpmatrix_launch[2] = {threads, lanes};

struct Shape {
  long elements, columns, depth;
  long left_row_stride, left_depth_stride, right_depth_stride, right_column_stride;
};

template <class T>
__device__ void join_shares(T share, T* result) {
  __shared__ T shares[threads];
  const int lane = threadIdx.x;
  if constexpr (combine == Combine::serial) {
    *result = share;
  } else if constexpr (combine == Combine::atomic) {
    atomicAdd(result, share);
  } else if constexpr (combine == Combine::tree) {
    shares[lane] = share;
    for (int half = lanes / 2; half > 0; half /= 2) {
      __syncthreads();
      if (lane < half) shares[lane] += shares[lane + half];
    }
    if (lane == 0) *result = shares[0];
    __syncthreads();
  } else {
    for (int half = warp / 2; half > 0; half /= 2) share += __shfl_down_sync(~0U, share, half);
    shares[lane] = share;
    __syncthreads();
    if (lane == 0) {
      for (int leader = warp; leader < lanes; leader += warp) share += shares[leader];
      *result = share;
    }
    __syncthreads();
  }
}

template <class T, int parts>
__device__ void product(const Shape& shape, const T* left, const T* right, T* result) {
  const long thread = long{blockIdx.x} * threads + threadIdx.x;
  const long element = thread / lanes;
  if (element >= shape.elements) return;
  left += parts * (element / shape.columns) * shape.left_row_stride;
  right += parts * (element % shape.columns) * shape.right_column_stride;
  T share[parts] = {};
  for (long k = thread % lanes; k < shape.depth; k += lanes) {
    const T* x = left + parts * k * shape.left_depth_stride;
    const T* y = right + parts * k * shape.right_depth_stride;
    if constexpr (parts == 1) {
      share[0] += x[0] * y[0];
    } else {
      share[0] += x[0] * y[0] - x[1] * y[1];
      share[1] += x[0] * y[1] + x[1] * y[0];
    }
  }
  for (int part = 0; part < parts; ++part)
    join_shares(share[part], result + parts * element + part);
}

#define ENTRY(NAME, T, PARTS)                                       \
  extern "C" __global__ void __launch_bounds__(threads)             \
      NAME(Shape shape, const T* left, const T* right, T* result) { \
    product<T, PARTS>(shape, left, right, result);                  \
  }
ENTRY(product_s, float, 1)
ENTRY(product_d, double, 1)
ENTRY(product_c, float, 2)
ENTRY(product_z, double, 2)
