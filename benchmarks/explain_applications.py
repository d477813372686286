"""Measures `fpmatrix explain` on stand-ins for real applications, in rounds.

A round is the CPU time of one clean build of B and one run.
"""

import argparse
import resource
import tempfile
from pathlib import Path

from application_generator import COMPILERS, Shape, generate
from explain_check import Subject, explain, output_of

# B's flags, and the most rounds that the whole answer may take.
TARGETS = {"-O3 -march=haswell": 10, "-Ofast -march=haswell": 25}
SHAPE = Shape(files=24, kernels=4, lines=12, steps=100)


def cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def measure(tool: Path, language: str, a: str, b: str, shape: Shape) -> tuple[float, bool]:
    """Prints a row. Returns the rounds, and whether the answer is right."""
    compiler = COMPILERS[language]
    with tempfile.TemporaryDirectory() as scratch:
        application = generate(Path(scratch), language, shape)
        sources = tuple(application.sources)
        subject = Subject(Path(scratch), sources, f"{compiler} {a}", f"{compiler} {b}")
        before = cpu_seconds()
        output_of(subject, subject.b)
        one_round = cpu_seconds() - before
        answer = explain(tool, subject)
        fix = answer.document.get("fix", {"flags": []})["flags"]
        is_fixed = output_of(subject, subject.b, fix) == output_of(subject, subject.a)
    lines = {
        f"{x['file']}:{x['line']}" for c in answer.causes for x in c["lines"] if x["confirmed"]
    }
    right = is_fixed and bool(lines) and lines <= application.live_lines
    rounds = answer.cpu_seconds / one_round
    print(
        f"{language:9}{b:24}{answer.seconds:8.0f}{rounds:8.1f}{len(lines):7}  {right}", flush=True
    )
    return rounds, right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fpmatrix", type=Path)
    parser.add_argument("--languages", nargs="+", choices=COMPILERS, default=["c++", "fortran"])
    options = parser.parse_args()
    tool = options.fpmatrix.resolve()
    print("language B                        seconds  rounds  lines  right")
    passed = True
    for language in options.languages:
        if language == "cuda":
            passed &= measure(tool, language, "-fmad=false", "-fmad=true", Shape(files=2))[1]
            continue
        for flags, most_rounds in TARGETS.items():
            rounds, right = measure(tool, language, "-O2", flags, SHAPE)
            passed &= right and rounds <= most_rounds
    return 0 if passed else 1


if __name__ == "__main__":
    raise SystemExit(main())
