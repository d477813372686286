"""Times a study against a minimal shell loop over the same builds."""

import json
from pathlib import Path
from tempfile import mkdtemp

from .measuring import Row, cost, named, planned
from .programs import PROGRAMS, STREAMS

Builds = list[tuple[str, str, str]]
"""The compiler, flags and link flags of each build."""

PER_COMPILER = 70
ROUNDS = 3
DRIVERS = {
    ".c": {"gcc": "gcc", "clang": "clang"},
    ".cpp": {"gcc": "g++", "clang": "clang++"},
    ".f90": {"gcc": "gfortran"},
}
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
    return [_against_loop(f"One kernel, {len(builds)} configurations", study, loop, 1.2, folder)]


def program_study(fpmatrix: Path, folder: Path) -> tuple[list[str | Path], Builds]:
    options, builds = configurations(fpmatrix, folder)
    (folder / "main.cpp").write_text(STREAMS)
    return [fpmatrix, "study", "main.cpp", "--no-explain", *options], builds


def _program_row(fpmatrix: Path, name: str, folder: Path) -> Row:
    sources = [folder / file for file in PROGRAMS[name]]
    for source in sources:
        source.write_text(PROGRAMS[name][source.name])
    drivers = DRIVERS[sources[0].suffix]
    files = " ".join(source.name for source in sources)
    objects = " ".join(source.with_suffix(".o").name for source in sources)
    chosen = ["--compiler", ",".join(drivers)]
    loop = []
    for variant in planned(fpmatrix, *sources, *chosen):
        family, _, version = variant[0].split(",")[0].partition("-")
        compiler = f"{drivers[family]}-{version}"
        flags, _, link = variant[1].partition("; link with ")
        # A compiler rejects some flags of the matrix, and a processor lacks some instructions.
        build = f"{compiler} {flags} -c {files} && {compiler} {link} {objects} -lm"
        loop.append(f"{build} && ./a.out || true")
    study: list[str | Path] = [fpmatrix, "study", *sources, "--no-explain", *chosen]
    return _against_loop(f"{name}, {len(loop)} variants", study, loop, 0.5, folder)


def program(fpmatrix: Path, folder: Path) -> list[Row]:
    return [_program_row(fpmatrix, name, Path(mkdtemp(dir=folder))) for name in PROGRAMS]
