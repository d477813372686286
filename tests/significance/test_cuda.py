from explain.answers import needs_gpu

pytestmark = needs_gpu
PROGRAM = """#include <cstdio>
__global__ void step(double* x, float* y) {
  double s = 0.1 * (threadIdx.x + 1);
  for (int i = 0; i < 200; ++i) s = s * K + sin(s) / 7 + pow(s, 0.3) * exp(-s) + 0.01;
  x[threadIdx.x] = s;
  y[threadIdx.x] = sqrtf(s) * 0.3f + threadIdx.x;
}
int main() {
  double* x; float* y;
  cudaMallocManaged(&x, 1024 * sizeof *x); cudaMallocManaged(&y, 1024 * sizeof *y);
  step<<<1, 1024>>>(x, y);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  double total = 0;
  for (int i = 0; i < 1024; ++i) total += x[i] * 0.3;
  printf("%g %g %g %g %g\\n", x[0], x[5], x[1000], y[3], total);
}
"""


def test_fusion_on_the_device_is_rounding(write, weigh):
    write(main_cu=PROGRAM)
    answer = weigh("main.cu", "--all-digits", "-DK=0.999", a="nvcc -fmad=false", b="nvcc")
    weighed = answer["significance"]
    assert (answer["verdict"], weighed["verdict"]) == ("explained", "within-rounding")
    digits = [x["digits"] for x in weighed["outputs"]]
    assert all(13 <= count <= 16 for count in digits[:3] + digits[4:])
    assert 6 <= digits[3] <= 8
    assert "not traced" in answer["trace"]["left_out"]


def test_a_wrong_constant_on_the_device_is_not(write, weigh):
    write(main_cu=PROGRAM)
    answer = weigh("main.cu", a="nvcc -DK=0.999", b="nvcc -DK=0.99900000001")
    assert (answer["verdict"], answer["significance"]["verdict"]) == (
        "identical",
        "beyond-rounding",
    )
