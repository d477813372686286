"""python -m speed FPMATRIX [PART...], from benchmarks/: prints each target beside its baseline."""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from explain_check import ROOT, cases_under, explain

from .floor import kernel, program
from .gpu import gpu
from .growth import cores, sizes
from .measuring import Row
from .reruns import reruns


def cases(fpmatrix: Path, _: Path) -> list[Row]:
    subjects = [case.subject for case in cases_under(ROOT / "tests/explain/programs/cases")]
    answers = [explain(fpmatrix, subject) for subject in subjects]
    seconds = statistics.median(answer.seconds for answer in answers)
    builds = statistics.median(answer.document["builds"] for answer in answers)
    figure, met = f"{seconds:.1f} s, {builds:g} builds", seconds <= 3 and builds <= 25
    return [
        Row(f"`explain`, median of {len(answers)} cases", "", "", figure, "3 s, 25 builds", met)
    ]


PARTS: dict[str, Callable[[Path, Path], list[Row]]] = {
    part.__name__: part for part in (kernel, program, reruns, gpu, cores, cases, sizes)
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fpmatrix", type=Path)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; else all")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"unknown part: {', '.join(sorted(unknown))}")
    print("| Work | Measured | Baseline | Figure | Target | Met |\n|---|---|---|---|---|---|")
    missed = False
    for name in options.parts or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            for row in PARTS[name](options.fpmatrix.resolve(), Path(scratch)):
                met = {True: "yes", False: "no", None: "not measured"}[row.met]
                cells = (row.work, row.measured, row.baseline, row.figure, row.target, met)
                print("|", " | ".join(cells), "|", flush=True)
                missed |= row.met is False
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
