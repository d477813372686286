import pytest
from explain.answers import blame, needs_gpu

pytestmark = needs_gpu


def checking(
    kernel,
    call,
    report,
    *,
    real="float",
    n="1 << 16",
    value="i * 2654435761u / 4294967296.0",
    top="",
):
    """A program that sums x on the device into *sum, and on the host into `want`."""
    return f"""#include <cmath>
#include <cstdio>
{top}
typedef {real} real;
{kernel}
int main() {{
  const int n = {n};
  real *x, *sum, want = 0;
  cudaMallocManaged(&x, n * sizeof *x); cudaMallocManaged(&sum, 4096 * sizeof *x);
  cudaMemset(sum, 0, 4096 * sizeof *x); cudaDeviceSynchronize();
  for (int i = 0; i < n; ++i) x[i] = {value};
  {call}
  if (cudaDeviceSynchronize() != cudaSuccess) return 2;
  for (int i = 0; i < n; ++i)
    want += TERM(x[i]); // host
  {report}
}}
""".replace("TERM", "expf" if "expf" in kernel else "")


APART = 'printf("CPU sum: %.17g\\nGPU sum: %.17g\\n", want, *sum);'
ATOMIC = """__global__ void add(const real* x, real* sum) {
  atomicAdd(sum, x[blockIdx.x * 256 + threadIdx.x]); // here
}"""
TREE = """__global__ void add(const real* x, real* sum) {
  __shared__ real part[256];
  const int t = threadIdx.x;
  part[t] = x[blockIdx.x * 256 + t];
  __syncthreads();
  for (int reach = 128; reach > 0; reach /= 2) {
    if (t < reach) part[t] += part[t + reach]; // here
    __syncthreads();
  }
  if (t == 0) sum[blockIdx.x] = part[0];
}"""
SHUFFLE = """__global__ void add(const real* x, real* sum, int n) {
  real own = 0;
  for (int i = threadIdx.x; i < n; i += 32) own += x[i]; // here
  for (int reach = 16; reach > 0; reach /= 2) own += __shfl_down_sync(~0u, own, reach);
  if (threadIdx.x == 0) *sum = own;
}"""
LAUNCH = "add<<<n / 256, 256>>>(x, sum);"
TWICE = "add<<<n / 256, 256>>>(x, sum + 1); add<<<1, 256>>>(sum + 1, sum);"
THRUST = "*sum = thrust::reduce(thrust::device, x, x + n); // here"
THRUST_HEADERS = "#include <thrust/execution_policy.h>\n#include <thrust/reduce.h>"
CUB = """void* room; size_t bytes = 1 << 20; cudaMalloc(&room, bytes);
  cub::DeviceReduce::Sum(room, bytes, x, sum, n); // here"""
SUMS = {
    "atomic": checking(ATOMIC, LAUNCH, APART),
    "atomic, with no host result": checking(ATOMIC, LAUNCH, 'printf("%.9g\\n", *sum);'),
    "tree": checking(TREE, TWICE, 'printf("error %g\\n", want - *sum);'),
    "shuffle": checking(
        SHUFFLE, "add<<<1, 32>>>(x, sum, n);", APART, real="double", value="1.0 / (i % 1000 + 3)"
    ),
    "thrust": checking("", THRUST, APART, top=THRUST_HEADERS),
    "cub": checking("", CUB, APART, top="#include <cub/device/device_reduce.cuh>"),
}


@pytest.fixture
def check(write, explain):
    def run(text, *arguments, a=None, b=None):
        write(main_cu=text)
        return explain("main.cu", *arguments, a=a, b=b)

    return run


@pytest.mark.parametrize("name", SUMS)
def test_the_order_of_a_sum_is_confirmed(check, marked, name):
    answer = check(SUMS[name])
    assert answer["verdict"] == ("nondeterministic" if "atomic" in name else "explained")
    assert blame(answer) == {"summation-order": marked()}
    if APART in SUMS[name] and name != "atomic":
        assert answer["causes"][0]["nearer"].startswith("the device")


def test_a_float_total_that_stops_growing(check, marked):
    answer = check(checking(SHUFFLE, "add<<<1, 32>>>(x, sum, n);", APART, n="40 << 20", value="1"))
    assert list(blame(answer)) == ["summation-order"]
    assert blame(answer)["summation-order"] in (marked(), marked("host"))
    assert "41943040" in answer["causes"][0]["nearer"]


def test_terms_from_a_maths_function_need_both_causes(check):
    answer = check(
        checking(SHUFFLE.replace("x[i]", "expf(x[i])"), "add<<<1, 32>>>(x, sum, n);", APART)
    )
    assert {x["mechanism"]: x["confirmed"] for x in answer["causes"]} == {
        "math-library": True,
        "summation-order": True,
    }
    [call] = answer["causes"][0]["calls"]
    assert (call["function"], call["host"]) == ("expf", call["correctly_rounded"])
    assert call["device"] != call["host"]


TWO_SUMS = """#include <cstdio>
__global__ void add(const float* x, float* sums) {
  float mean = 0, square = 0;
  for (int i = threadIdx.x; i < 30000; i += 32) {
    mean += x[i]; // here
    square += (x[i] - 1000.5f) * (x[i] - 1000.5f); // here
  }
  sums[threadIdx.x] = mean, sums[32 + threadIdx.x] = square;
}
int main() {
  float *x, *sums, want[2] = {}, got[2] = {};
  cudaMallocManaged(&x, 30000 * 4); cudaMallocManaged(&sums, 256);
  for (int i = 0; i < 30000; ++i) x[i] = 1000 + i * 7919 % 1013 / 1013.f;
  add<<<1, 32>>>(x, sums);
  if (cudaDeviceSynchronize() != cudaSuccess) return 2;
  for (int i = 0; i < 64; ++i) got[i / 32] += sums[i];
  for (int i = 0; i < 30000; ++i) want[0] += x[i];
  for (int i = 0; i < 30000; ++i) want[1] += (x[i] - 1000.5f) * (x[i] - 1000.5f);
  printf("Host:\\n%.9g\\n%.9g\\nDevice:\\n%.9g\\n%.9g\\n", want[0], want[1], got[0], got[1]);
}
"""


def test_two_sums_of_unlike_sizes(check, marked):
    answer = check(TWO_SUMS)
    assert (answer["verdict"], sorted(blame(answer)["summation-order"])) == ("explained", marked())


def test_a_lost_term_is_not_order(check):
    answer = check(checking(SHUFFLE, "add<<<1, 32>>>(x, sum, n - 1);", APART))
    assert answer["verdict"] == "unexplained"
    assert "summation-order" not in blame(answer)


FAULTS = {
    "no barrier": checking(TREE.replace("// here\n    __syncthreads();", "// here"), TWICE, APART),
    "no atomic": checking(ATOMIC.replace("atomicAdd(sum, ", "*sum += ("), LAUNCH, APART),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_race_is_not_order(check, marked, name):
    answer = check(FAULTS[name])
    assert (answer["verdict"], blame(answer)) == (
        "undefined-behaviour",
        {"undefined-behaviour": marked()},
    )


def product(setup, call):
    return f"""#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <cstdio>
int main() {{
  const int n = 256;
  const float one = 1, zero = 0;
  float *a, *c, want = 0;
  __half* h;
  cudaMallocManaged(&a, n * n * 4); cudaMallocManaged(&c, n * n * 4);
  cudaMallocManaged(&h, n * n * 2);
  for (int i = 0; i < n * n; ++i) a[i] = i % 97 / 97.f - 0.5f;
  cublasHandle_t blas;
  cublasCreate(&blas);
  {setup}
  {call}
  if (cudaDeviceSynchronize() != cudaSuccess) return 2;
  for (int k = 0; k < n; ++k) want += a[5 + k * n] * a[k + 7 * n];
  printf("host %.9g, device %.9g\\n", want, c[5 + 7 * n]);
}}
"""


def gemm(data, kind, compute):
    return (
        f"cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, {data}, {kind}, n, {data}, "
        f"{kind}, n, &zero, c, CUDA_R_32F, n, {compute}, CUBLAS_GEMM_DEFAULT);"
    )


PRODUCTS = {
    "mode": product(
        "cublasSetMathMode(blas, CUBLAS_TF32_TENSOR_OP_MATH); // here",
        "cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, a, n, &zero, c, n);",
    ),
    "compute type": product(
        "", gemm("a", "CUDA_R_32F", "CUBLAS_COMPUTE_32F_FAST_16F") + " // here"
    ),
    "half data": product(
        "for (int i = 0; i < n * n; ++i) h[i] = __float2half(a[i]); // here",
        gemm("h", "CUDA_R_16F", "CUBLAS_COMPUTE_32F"),
    ),
}


@pytest.mark.parametrize("name", PRODUCTS)
def test_narrow_inputs_of_cublas_are_named(check, marked, name):
    answer = check(PRODUCTS[name], "-lcublas")
    assert (answer["verdict"], blame(answer)) == (
        "explained",
        {"reduced-precision-input": marked()},
    )
    assert ("patch" in answer["causes"][0]["fix"]) == (name != "half data")


def test_the_variable_that_forbids_tf32(check, marked):
    answer = check(PRODUCTS["mode"], "-lcublas", a="NVIDIA_TF32_OVERRIDE=0 nvcc", b="nvcc")
    assert (answer["verdict"], blame(answer)) == (
        "explained",
        {"reduced-precision-input": marked()},
    )
    assert answer["fix"]["environment"] == {"NVIDIA_TF32_OVERRIDE": "0"}
