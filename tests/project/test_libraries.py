import os

from explain.answers import blame, needs_fma

OPENMP = """#include <stdio.h>
int main(int argc, char **argv) {
  double y[8], sum = 0, exact = 0;
#pragma omp parallel for reduction(+ : exact)
  for (int i = 0; i < 8; ++i) {
    const double t = 0.1 * i * argc;
    y[i] = t * t - 0.3;
    exact += i;
  }
#pragma omp parallel
#pragma omp for \\
    reduction(+ : sum)
  for (int i = 0; i < 1000 * argc; ++i) sum += 1.0 / (i + 1);
  printf("%a %a\\n%a\\n", y[6], exact, sum);
}
"""
EIGEN = """#include <stdio.h>
#include <Eigen/Core>
int main(int argc, char **) {
  Eigen::VectorXd x(30 + argc);
  for (int i = 0; i < x.size(); ++i) x(i) = 1.0 / (i + 3);
  const Eigen::VectorXd doubled = 2 * x;
  const double total = doubled.sum();
  Eigen::VectorXd scaled = x * total;
  printf("%a\\n", scaled(3));
}
"""
TWO_THREADS = {**os.environ, "OMP_NUM_THREADS": "2"}


@needs_fma
def test_a_line_in_a_parallel_loop(write, explain):
    write(
        {
            "main.c": OPENMP,
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(loop C)\n"
            "find_package(OpenMP REQUIRED)\nadd_executable(loop main.c)\n"
            "target_link_libraries(loop OpenMP::OpenMP_C)\n",
        }
    )
    answer = explain(".", b="gcc -O2 -march=haswell", env=TWO_THREADS)
    assert blame(answer) == {"fma-contraction": ["main.c:7"]}


def test_the_reduction_whose_order_matters(write, explain):
    write(main_c=OPENMP)
    answer = explain("main.c", b="gcc -O2 -fopenmp", env=TWO_THREADS)
    assert answer["verdict"] == "explained"
    assert blame(answer) == {"summation-order": ["main.c:11"]}


@needs_fma
def test_wider_vectors_in_eigen_are_not_taken_for_fusion(write, explain):
    write(main_cpp=EIGEN)
    answer = explain("main.cpp", "-I/usr/include/eigen3", a="g++ -O1", b="g++ -O1 -mfma")
    assert blame(answer) == {"reassociation": ["main.cpp:7"]}
    (cause,) = answer["causes"]
    assert (cause["flags"], cause["fix"]["flags"]) == (["-mavx"], ["-mno-avx"])
    assert cause["evidence"] == "additions in 4 lanes, against 2"
