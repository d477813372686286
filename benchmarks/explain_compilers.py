"""Runs the labelled cases under today's compilers, and prints a table of how many are right.

A compiler that is missing is installed from conda-forge, with micromamba.
"""

import argparse
import subprocess
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from explain_check import (
    CORPUS,
    ROOT,
    Case,
    cases_under,
    claim_faults,
    explain,
    label_faults,
    reason_to_skip,
)


@dataclass(frozen=True)
class Toolchain:
    packages: str
    programs: dict[str, str]  # What stands for each compiler that a case names.
    flags: str = ""


GCC = {"gcc": "gcc", "g++": "g++", "gfortran": "gfortran"}
CLANG = {"gcc": "clang", "g++": "clang++", "clang": "clang", "clang++": "clang++"}
INTEL = {"gcc": "icx", "g++": "icpx", "clang": "icx", "clang++": "icpx"}
TOOLCHAINS = {
    "gcc14": Toolchain("gxx=14 gfortran=14", GCC),
    "gcc16": Toolchain("gxx=16 gfortran=16", GCC),
    "clang20": Toolchain("clangxx=20", CLANG),
    "clang23": Toolchain("clangxx=23", CLANG),
    # The cases take it for granted that a build without fast-math flags has none.
    "icx": Toolchain("dpcpp_linux-64=2025", INTEL, "-fp-model=precise"),
}


def installed(name: str, folder: Path) -> Path:
    prefix = folder / name
    if not (prefix / "bin").exists():
        create = ["micromamba", "create", "-qy", "-c", "conda-forge", "-p", str(prefix)]
        subprocess.run([*create, *TOOLCHAINS[name].packages.split()], check=True)
    return prefix


def under(case: Case, toolchain: Toolchain, prefix: Path) -> Case | None:
    """Returns the case with the toolchain's compilers. Of two compilers, only B's is replaced."""
    a, b = case.subject.a.split(), case.subject.b.split()
    if b[0] not in toolchain.programs:
        return None
    program = [str(prefix / "bin" / toolchain.programs[b[0]]), *toolchain.flags.split()]
    first = [*program, *a[1:]] if a[0] == b[0] else a
    return replace(
        case, subject=replace(case.subject, a=" ".join(first), b=" ".join(program + b[1:]))
    )


def outcome(tool: Path, case: Case) -> tuple[str, str]:
    if reason := reason_to_skip(case):
        return "skipped", reason.splitlines()[0][:60]
    answer = explain(tool, case.subject, "--causes-only")
    faults = label_faults(case, answer) + claim_faults(case.subject, answer)
    return ("wrong", "; ".join(faults)) if faults else ("right", "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fpmatrix", type=Path)
    parser.add_argument("--cases", type=Path, nargs="+", help="folders of cases")
    parser.add_argument("--compilers", nargs="+", choices=TOOLCHAINS, default=list(TOOLCHAINS))
    parser.add_argument("--only", nargs="+", default=[""], help="starts of the names of cases")
    parser.add_argument("--folder", type=Path, default=ROOT / "build/compilers")
    options = parser.parse_args()
    roots = options.cases or [CORPUS, ROOT / "tests/explain/programs/cases"]
    cases = [
        x for root in roots for x in cases_under(root) if x.name.startswith(tuple(options.only))
    ]
    counts: dict[str, Counter[str]] = {}
    for name in options.compilers:
        prefix = installed(name, options.folder.resolve())
        moved = (under(case, TOOLCHAINS[name], prefix) for case in cases)
        counts[name] = Counter()
        for case in {x.subject: x for x in moved if x}.values():
            result, detail = outcome(options.fpmatrix.resolve(), case)
            counts[name][result] += 1
            print(f"{result:8}{name:8}{case.name:42}{detail}", flush=True)
    print("\n| Compiler | Right | Not as labelled | Does not reproduce |\n|---|---|---|---|")
    for name, count in counts.items():
        print(f"| {name} | {count['right']} | {count['wrong']} | {count['skipped']} |")
    return int(any(count["wrong"] for count in counts.values()))


if __name__ == "__main__":
    raise SystemExit(main())
