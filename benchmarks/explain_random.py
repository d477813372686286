"""Scores `fpmatrix explain` on random programs, built with -O0 and with -O3 -ffast-math."""

import argparse
import statistics
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from explain_check import (
    Answer,
    Subject,
    claim_faults,
    explain,
    has_confirmed_lines,
    named_lines,
    output_of,
)
from explain_generator import Program, generate

TARGET = 0.98


@dataclass(frozen=True)
class Score:
    answer: Answer
    has_line: bool
    faults: list[str]


def write_subject(program: Program, folder: Path) -> Subject:
    name = "main" + program.suffix
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(program.source())
    a, b = f"{program.compiler} -O0", f"{program.compiler} -O3 -ffast-math"
    return Subject(folder, (name,), a, b, tuple(program.arguments))


def output_with_strict_lines(program: Program, subject: Subject, numbers: set[int]) -> str:
    """Returns what B prints when these lines are built with A's compiler and flags."""
    with tempfile.TemporaryDirectory() as scratch:
        main, strict = "main" + program.suffix, "strict" + program.suffix
        for name, text in zip((main, strict), program.split(numbers), strict=True):
            (Path(scratch) / name).write_text(text)
        subprocess.run([*subject.a.split(), "-w", "-c", strict], cwd=scratch, check=True)
        mixed = replace(subject, folder=Path(scratch), inputs=(main, "strict.o"))
        return output_of(mixed, subject.b)


def score(tool: Path, seed: int, folder: Path) -> Score | None:
    """Scores the answer for one random program. Returns None if its builds print the same."""
    program = generate(seed)
    subject = write_subject(program, folder)
    output_a = output_of(subject, subject.a)
    if output_of(subject, subject.b) == output_a:
        return None
    answer = explain(tool, subject)
    faults = claim_faults(subject, answer)
    explained = answer.document["verdict"] == "explained"
    has_line = explained and all(map(has_confirmed_lines, answer.causes))
    if answer.document["verdict"] not in ("explained", "unexplained"):
        faults.append(f"verdict {answer.document['verdict']}")
    if has_line:
        numbers = {line for cause in answer.causes for _, line in named_lines(subject, cause)}
        if output_with_strict_lines(program, subject, numbers) != output_a:
            faults.append(f"B with lines {sorted(numbers)} as A does not print what A prints")
    return Score(answer, has_line, faults)


def summarise(scores: list[Score], tried: int) -> bool:
    with_line = sum(each.has_line for each in scores)
    wrong = sum(bool(each.faults) for each in scores)
    mechanisms = Counter(cause["mechanism"] for each in scores for cause in each.answer.causes)
    print(f"{tried} programs, {len(scores)} differ")
    print(f"{with_line} with a confirmed line ({with_line / len(scores):.1%})")
    print(f"{wrong} with a claim that a rebuild refutes")
    print("causes:", ", ".join(f"{count} {name}" for name, count in mechanisms.most_common()))
    builds = statistics.median(each.answer.document["builds"] for each in scores)
    cpu = statistics.median(each.answer.cpu_seconds for each in scores)
    print(f"median {builds:g} builds, {cpu:.1f} CPU-seconds")
    return not wrong and with_line >= TARGET * len(scores)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fpmatrix", type=Path)
    parser.add_argument("--first", type=int, default=1000, help="the first seed")
    parser.add_argument("--count", type=int, default=300, help="how many programs")
    parser.add_argument("--seeds", type=int, nargs="+", help="these seeds instead")
    parser.add_argument("--keep", type=Path, help="leave the programs in this folder")
    options = parser.parse_args()
    seeds = options.seeds or range(options.first, options.first + options.count)
    scores = []
    with tempfile.TemporaryDirectory() as scratch:
        for seed in seeds:
            folder = (options.keep or Path(scratch)) / str(seed)
            if found := score(options.fpmatrix.resolve(), seed, folder):
                scores.append(found)
                state = "wrong" if found.faults else "line" if found.has_line else "no line"
                causes = " ".join(cause["mechanism"] for cause in found.answer.causes)
                print(f"{seed:6} {state:8}{causes}", *found.faults, sep="; ", flush=True)
    return 0 if scores and summarise(scores, len(seeds)) else 1


if __name__ == "__main__":
    raise SystemExit(main())
