"""Writes stand-ins for real applications: time steps over many kernels, most lines of which round.

One kernel in each file is never called, so none of its lines may be blamed.
"""

import random
from dataclasses import dataclass, field
from pathlib import Path

SUFFIXES = {"c": ".c", "c++": ".cpp", "fortran": ".f90", "cuda": ".cu"}
COMPILERS = {"c": "gcc", "c++": "g++", "fortran": "gfortran", "cuda": "nvcc"}
CELLS = 256


@dataclass(frozen=True)
class Shape:
    files: int = 6
    kernels: int = 4  # In each file.
    lines: int = 12  # In each kernel.
    steps: int = 300


@dataclass
class Application:
    sources: list[str] = field(default_factory=list)
    live_lines: set[str] = field(default_factory=set)  # As file:line.


def formula(rng: random.Random, u: str, v: str, exponent: str) -> str:
    """Returns an expression for a new value of t, of about the same size as the old one."""
    weight = rng.uniform(0.6, 0.9)
    a, b, c = (f"{x:.6f}{exponent}" for x in (weight, 1 - weight, rng.uniform(0.93, 0.99)))
    forms = [f"{a} * t + {b} * {u}", f"{a} * t + {b} * {v}", f"t + {u} - {v} * {a}", f"t / {c}"]
    return rng.choices(forms, weights=[4, 4, 2, 1])[0]


def kernel(rng: random.Random, language: str, name: str, lines: int) -> list[str]:
    if language == "fortran":
        body = [f"    t = {formula(rng, 'u(i)', 'v(i)', 'd0')}" for _ in range(lines)]
        head = [f"subroutine {name}(u, v, w, n)", "  real(8) :: u(n), v(n), w(n), t"]
        loop = ["  do i = 1, n", "    t = u(i)", *body, "    w(i) = t - w(i) / 2", "  end do"]
        return [*head, *loop, "end subroutine"]
    body = [f"    t = {formula(rng, 'u[i]', 'v[i]', '')};" for _ in range(lines)]
    signature = f"void {name}(const double* u, const double* v, double* w, int n)"
    loop_head = "  for (int i = 0; i < n; i++) {"
    if language == "cuda":
        signature = f"__global__ {signature}"
        loop_head = "  for (int i = threadIdx.x; i < n; i += blockDim.x) {"
    tail = ["    w[i] = t - w[i] / 2;", "  }", "}"]
    return [signature + " {", loop_head, "    double t = u[i];", *body, *tail]


def fortran_main(names: list[str], steps: int) -> str:
    calls = "".join(f"    call {x}(u, v, w(:, {k + 1}), n)\n" for k, x in enumerate(names))
    return f"""program main
  integer, parameter :: n = {CELLS}
  real(8) :: u(n), v(n), w(n, {len(names)}) = 0
  integer :: step
  do step = 1, {steps}
    do i = 1, n
      u(i) = 1 + mod(i * 37 + step, 101) / 128d0
      v(i) = 1 + mod(i * 53 + step, 103) / 128d0
    end do
{calls}  end do
  print '(4es25.17)', w(1:n:32, :)
end program
"""


def c_main(language: str, names: list[str], steps: int) -> str:
    on_gpu = language == "cuda"
    launch, wait = ("<<<1, 64>>>", "    cudaDeviceSynchronize();\n") if on_gpu else ("", "")
    declarations = "".join(
        f"{'__global__ ' * on_gpu}void {x}(const double*, const double*, double*, int);\n"
        for x in names
    )
    calls = "".join(f"    {x}{launch}(u, v, w[{k}], {CELLS});\n" for k, x in enumerate(names))
    return f"""#include <stdio.h>
{declarations}{"__managed__ " * on_gpu}double u[{CELLS}], v[{CELLS}], w[{len(names)}][{CELLS}];
int main(void) {{
  for (int step = 1; step <= {steps}; step++) {{
    for (int i = 0; i < {CELLS}; i++) {{
      u[i] = 1 + (i * 37 + step) % 101 / 128.0;
      v[i] = 1 + (i * 53 + step) % 103 / 128.0;
    }}
{calls}{wait}  }}
  for (int k = 0; k < {len(names)}; k++) {{
    for (int i = 0; i < {CELLS}; i += 32) printf(" %.17g", w[k][i]);
    puts("");
  }}
}}
"""


def generate(folder: Path, language: str, shape: Shape, seed: int = 1) -> Application:
    rng = random.Random(seed)
    application, called = Application(), []
    for number in range(shape.files):
        file = f"part{number}{SUFFIXES[language]}"
        # A real C++ file spends much of its compilation in the standard headers.
        text = ["#include <cmath>", "#include <vector>"] if language == "c++" else []
        for k in range(shape.kernels):
            lines = kernel(rng, language, f"kernel_{number}_{k}", shape.lines)
            if k > 0:
                called.append(f"kernel_{number}_{k}")
                application.live_lines |= {f"{file}:{len(text) + n + 1}" for n in range(len(lines))}
            text += lines
        (folder / file).write_text("\n".join(text) + "\n")
        application.sources.append(file)
    main = "main" + SUFFIXES[language]
    (folder / main).write_text(
        fortran_main(called, shape.steps)
        if language == "fortran"
        else c_main(language, called, shape.steps)
    )
    application.sources.append(main)
    return application
