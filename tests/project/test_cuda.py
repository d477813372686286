import pytest
from explain.answers import blame, needs_gpu

FILES = {
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.20)
project(cross CXX CUDA)
add_library(device STATIC cross.cu)
add_executable(app main.cpp)
target_link_libraries(app device)
set_target_properties(device app PROPERTIES CUDA_ARCHITECTURES "75;80;120")
""",
    "cross.cu": """__global__ void cross(double* v) {
  v[4] = v[0] * v[1] + v[2];
}
double on_device(double a, double b) {
  double* v;
  cudaMallocManaged(&v, 5 * sizeof(double));
  v[0] = a, v[1] = b, v[2] = -a * b;
  cross<<<1, 1>>>(v);
  cudaDeviceSynchronize();
  return v[4];
}
""",
    "main.cpp": """#include <cstdio>
double on_device(double, double);
int main() { std::printf("%a\\n", on_device(0.1, 0.3)); }
""",
}
SEPARABLE = "set_target_properties(device app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)\n"


@needs_gpu
@pytest.mark.parametrize("more", ["", SEPARABLE], ids=["whole", "separable"])
def test_a_kernels_line_in_a_static_library(write, explain, more):
    write({**FILES, "CMakeLists.txt": FILES["CMakeLists.txt"] + more})
    answer = explain(".", a=None, b=None)
    assert blame(answer) == {"fma-contraction": ["cross.cu:2"]}
    assert answer["causes"][0]["fix"]["flags"] == ["-fmad=false"]
