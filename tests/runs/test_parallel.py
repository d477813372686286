import shutil

import pytest
from explain.answers import blame


def threads(count, compiler="gcc -O2"):
    return f"OMP_NUM_THREADS={count} {compiler} -fopenmp"


def in_parallel(clauses, *body, real="double"):
    return f"""#include <omp.h>
#include <stdio.h>
int main(void) {{
  {real} total = 0, t;
  unsigned state = 1;
#pragma omp parallel for {clauses}
  for (int i = 0; i < 200000; ++i) {{
    {(chr(10) + "    ").join(body)}
  }}
  printf("total %.17g\\n", (double)total);
}}
"""


@pytest.mark.parametrize(
    ("real", "term", "compiler"),
    [
        ("double", "4 / (1 + 1e-9 * i * i)", "gcc -O2"),
        ("float", "0.1f", "gcc -O0"),
        ("float", "i % 7 * 0.3f - 1.f / (i + 1)", "gcc -O3 -march=native"),
    ],
)
def test_a_reduction_is_confirmed_at_its_line(write, explain, marked, real, term, compiler):
    write(main_c=in_parallel("reduction(+ : total)", f"total += {term}; // here", real=real))
    answer = explain("main.c", a=threads(1, compiler), b=threads(2, compiler))
    assert (answer["verdict"], blame(answer)) == ("explained", {"summation-order": marked()})
    assert answer["fix"]["environment"] == {"OMP_NUM_THREADS": "1"}


SOLVER = """program solver
  implicit none
  integer, parameter :: n = 3000
  real(8) :: x(n), r(n), p(n), q(n), old, new, curve
  integer :: i, step
  x = 0; r = [(1d0 / i, i = 1, n)]; p = r; old = 1
  do step = 1, 12
    q = 2.1d0 * p - eoshift(p, 1) - eoshift(p, -1)
    curve = 0; new = 0
    !$omp parallel do reduction(+:curve)
    do i = 1, n
      curve = curve + p(i) * q(i) ! here
    end do
    x = x + old / curve * p; r = r - old / curve * q
    !$omp parallel do reduction(+:new)
    do i = 1, n
      new = new + r(i)**2 ! here
    end do
    p = r + new / old * p; old = new
    print *, step, new, x(1)
  end do
end
"""


@pytest.mark.skipif(not shutil.which("gfortran"), reason="no gfortran")
def test_both_sums_of_an_iteration_are_needed(write, explain, marked):
    write(main_f90=SOLVER)
    answer = explain("main.f90", a=threads(1, "gfortran -O2"), b=threads(2, "gfortran -O2"))
    assert sorted(blame(answer)["summation-order"]) == marked()


BY_HAND = """#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <thread>
#include <vector>
int main() {
  const int count = std::atoi(std::getenv("WORKERS")), n = 60000;
  std::vector<double> x(n), part(count);
  for (int i = 0; i < n; ++i) x[i] = 1.0 / (i + 3);
  std::vector<std::thread> workers;
  for (int t = 0; t < count; ++t) workers.emplace_back([&, t] {
    part[t] = std::accumulate(&x[0] + t * n / count, &x[0] + (t + 1) * n / count, 0.0); // here
  });
  double total = 0;
  for (int t = 0; t < count; ++t) workers[t].join(), total += part[t];
  std::printf("%a\\n", total);
}
"""


def test_shares_that_are_made_by_hand_in_a_library_s_code(write, explain, marked):
    write(main_cpp=BY_HAND)
    answer = explain("main.cpp", a="WORKERS=2", b="WORKERS=3")
    assert (answer["verdict"], blame(answer)) == ("explained", {"summation-order": marked()})


def test_the_line_that_makes_the_terms_is_not_blamed(write, explain, marked):
    made = ["double t = 1.0 / (i + 1) + 0.3 / (i % 5 + 1) - 0.1 * (i % 3) - 0.037;"]
    text = in_parallel("reduction(+ : total)", *made, "total += t; // here")
    write(main_c=text.replace("200000", "900"))
    assert blame(explain("main.c", a=threads(1), b=threads(2))) == {"summation-order": marked()}


TWO_PATHS = """#include <omp.h>
#include <stdio.h>
int main(void) {
  double node[50] = {0};
  if (omp_get_max_threads() == 1) {
    for (int i = 0; i < 5000; ++i) node[i % 50] += 1.0 / (i + 3); // here
  } else {
#pragma omp parallel for
    for (int k = 0; k < 50; ++k)
      for (int i = 4950 + k; i >= 0; i -= 50) node[k] += 1.0 / (i + 3); // here
  }
  for (int k = 0; k < 50; ++k) printf("%a\\n", node[k]);
}
"""


def test_one_thread_that_takes_another_path(write, explain, marked):
    write(main_c=TWO_PATHS)
    answer = explain("main.c", a=threads(1), b=threads(2))
    assert sorted(blame(answer)["summation-order"]) == sorted(marked())


@pytest.mark.parametrize("a", [threads(1), "gcc -O2"])
def test_terms_that_depend_on_the_thread_are_not_order(write, explain, a):
    write(
        main_c=in_parallel(
            "reduction(+ : total) firstprivate(state)",
            "state = state * 1664525 + 1013904223;",
            "total += state / 4294967296.0;",
        )
    )
    answer = explain("main.c", a=a, b=threads(2))
    assert answer["verdict"] == "unexplained"
    assert not any(cause["confirmed"] for cause in answer["causes"])


def test_runs_that_part_at_an_atomic_sum(write, explain, marked):
    write(
        main_c=in_parallel(
            "schedule(dynamic, 500) reduction(+ : total)", "total += 1.0 / (i + 1); // here"
        )
    )
    answer = explain("main.c", a=threads(4), b=threads(4))
    assert (answer["verdict"], blame(answer)) == ("nondeterministic", {"summation-order": marked()})


@pytest.mark.parametrize(
    ("clauses", "body"),
    [
        ("", ["total += 1.0 / (i % 9 + 1); // here"]),
        ("reduction(+ : total)", ["t = 1.0 / (i % 9 + 1); // here", "total += t * t; // here"]),
    ],
)
def test_a_race_is_not_order(write, explain, marked, clauses, body):
    write(main_c=in_parallel(clauses, *body).replace("200000", "2000000"))
    answer = explain("main.c", a=threads(1, "gcc -O0"), b=threads(4, "gcc -O0"))
    assert answer["verdict"] == "undefined-behaviour"
    [lines] = blame(answer).values()
    assert lines
    assert set(lines) <= set(marked())


RANKS = """#include <mpi.h>
#include <stdio.h>
int main(int argc, char** argv) {
  int rank, size;
  double own = 0, total;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int i = rank; i < END; i += size)
    own += 1.0 / (i + 1); // here
  MPI_Reduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("%.17g\\n", total);
  return MPI_Finalize();
}
"""


@pytest.mark.skipif(not shutil.which("mpicc"), reason="no MPI")
@pytest.mark.parametrize(("end", "is_order"), [("9999", True), ("9999/size*size", False)])
def test_two_ranks_against_three(write, explain, marked, end, is_order):
    write(main_c=RANKS)
    launchers = ["--launcher-a", "mpiexec -n 2", "--launcher-b", "mpiexec -n 3"]
    answer = explain("main.c", f"-DEND={end}", *launchers, a=None, b="mpicc -O2")
    assert blame(answer) == ({"summation-order": marked()} if is_order else {"unexplained": []})
    assert answer["fix"]["launcher"] == ["mpiexec", "-n", "2"]


def test_one_tiny_lost_term_is_not_order(write, explain):
    write(
        main_c="""#include <omp.h>
#include <stdio.h>
int main(void) {
  double total = 0;
#pragma omp parallel reduction(+ : total)
  for (int k = 1, share = 1401 / omp_get_num_threads(); k <= share; ++k) {
    const double i = k + share * omp_get_thread_num();
    total += 1 / (i * i * i * i);
  }
  printf("%.17g\\n", total);
}"""
    )
    assert explain("main.c", a=threads(1), b=threads(2))["verdict"] == "unexplained"


def test_a_printed_thread_count_is_masked(write, explain, marked):
    source = in_parallel("reduction(+ : total)", "total += 1 / (i + 1.3); // here")
    write(
        main_c=source.replace(
            "  unsigned", '  printf("threads: %d\\n", omp_get_max_threads());\n  unsigned'
        )
    )
    answer = explain("main.c", a=threads(1), b=threads(2))
    assert (answer["verdict"], blame(answer)) == ("explained", {"summation-order": marked()})
    assert answer["masked"]["count"] == 1


def test_a_race_that_feeds_no_output_is_not_confirmed(write, explain):
    clauses = "schedule(dynamic, 100) reduction(* : total)"
    source = in_parallel(clauses, "++state;", "total *= 1 + 1e-3 / (i + 1);")
    write(main_c=source.replace("total = 0", "total = 1"))
    answer = explain("main.c", a=threads(2, "gcc -O0"), b=threads(2, "gcc -O0"))
    assert not any(cause["confirmed"] for cause in answer["causes"])
