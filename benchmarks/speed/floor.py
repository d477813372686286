"""Times a study against a minimal shell loop over the same builds."""

import json
from pathlib import Path

from .measuring import Row, cost, named, planned

Builds = list[tuple[str, str, str]]
"""The compiler, flags and link flags of each build."""

PER_COMPILER = 70
ROUNDS = 3
MATRIX = {
    "schema": 1,
    "blocks": [
        {
            "axes": {"opt": "*", "isa": ["sse2", "avx2"]},
            "each": {
                "contract": "fast",
                "associative-math": "on",
                "reciprocal-math": "on",
                "finite-math": "on",
                "no-signed-zeros": "on",
                "unsafe-math": "on",
                "fast-math": "on",
                "ftz": "on",
            },
        }
    ],
}
BARE_DOT = """\
extern "C" void dot(int items, int n, const double* x, const double* y, double* out) {
  for (int i = 0; i < items; ++i) {
    double sum = 0;
    for (int k = 0; k < n; ++k) sum += x[i * n + k] * y[k];
    out[i] = sum;
  }
}
"""
PROGRAM = """\
#include <cmath>
#include <iostream>
#include <vector>

int main(int argc, char**) {
  std::vector<double> x(1000 * argc), y(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = std::sin(0.1 * i);
    y[i] = 1.0 / (i + 3);
  }
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += x[i] * y[i] / 49;
  std::cout << std::hexfloat << sum << '\\n';
}
"""


def configurations(fpmatrix: Path, folder: Path) -> tuple[list[str], Builds]:
    """Returns 140 variants, both as a study's options and as builds."""
    (folder / "matrix.json").write_text(json.dumps(MATRIX))
    variants, builds = [], []
    for family, driver in (("gcc", "g++"), ("clang", "clang++")):
        options = ("--matrix", folder / "matrix.json", "--compiler")
        toolchain = planned(fpmatrix, *options, family)[0][0].split(",")[0]
        compiler = toolchain.replace(family, driver)
        for variant in planned(fpmatrix, *options, toolchain)[:PER_COMPILER]:
            flags, _, link = variant[1].partition("; link with ")
            variants.append(variant)
            builds.append((compiler, flags, link))
    return named(variants), builds


def _against_loop(
    work: str, study: list[str | Path], loop: list[str], most: float, at: Path
) -> Row:
    """Times the study and the loop, and reports the median ratio.

    The two run alternately, because the speed of a shared machine drifts.
    """
    (at / "loop.sh").write_text("\n".join(loop))
    rounds = [
        (
            cost([*study, "--no-report", "-o", f"out-{k}"], at).cpu_seconds,
            cost(["sh", "-e", "loop.sh"], at).cpu_seconds,
        )
        for k in range(ROUNDS)
    ]
    ours, theirs = sorted(rounds, key=lambda pair: pair[0] / pair[1])[ROUNDS // 2]
    figures = f"{ours:.1f} CPU-s", f"{theirs:.1f} CPU-s", f"{ours / theirs:.2f}×"
    return Row(work, *figures, f"at most {most}×", ours / theirs <= most)


def kernel(fpmatrix: Path, folder: Path) -> list[Row]:
    options, builds = configurations(fpmatrix, folder)
    (folder / "dot.cpp").write_text(BARE_DOT)
    study: list[str | Path] = [fpmatrix, "study", "--kernel", "dot", "--precision", "f64", *options]
    loop = [f"{compiler} {flags} -c dot.cpp" for compiler, flags, _ in builds]
    return [_against_loop(f"One kernel, {len(builds)} configurations", study, loop, 1.5, folder)]


def program_study(fpmatrix: Path, folder: Path) -> tuple[list[str | Path], Builds]:
    options, builds = configurations(fpmatrix, folder)
    (folder / "main.cpp").write_text(PROGRAM)
    return [fpmatrix, "study", "main.cpp", "--no-explain", *options], builds


def program(fpmatrix: Path, folder: Path) -> list[Row]:
    study, builds = program_study(fpmatrix, folder)
    loop = [
        f"{compiler} {flags} -c main.cpp && {compiler} {link} main.o && ./a.out"
        for compiler, flags, link in builds
    ]
    return [_against_loop(f"A C++ program, {len(builds)} configurations", study, loop, 0.7, folder)]
