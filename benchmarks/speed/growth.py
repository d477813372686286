"""Measures how a study scales with more cores, more variants and larger inputs."""

import os
from pathlib import Path

from .floor import program_study
from .measuring import Cost, Row, cost, named, planned

CORES = 16
TIMES = 10
DEFAULT_SIZE = 4096


def _spread(work: str, study: list[str | Path], folder: Path) -> Row:
    work, target = f"{work} on {CORES} cores", "at least 11×"
    allowed = sorted(os.sched_getaffinity(0))
    if len(allowed) < CORES:
        return Row(work, "", "", f"{len(allowed)} cores here", target, None)

    def seconds(count: int) -> float:
        confined = ["taskset", "-c", ",".join(map(str, allowed[:count]))]
        return cost([*confined, *study, "-o", f"on-{count}"], folder).seconds

    many, one = seconds(CORES), seconds(1)
    figures = f"{many:.1f} s", f"{one:.0f} s", f"{one / many:.1f}× faster"
    return Row(work, *figures, target, one / many >= 11)


def cores(fpmatrix: Path, folder: Path) -> list[Row]:
    own = folder / "program"
    own.mkdir()
    study, _ = program_study(fpmatrix, own)
    return [
        _spread("The C++ program", [*study, "--no-report"], own),
        _spread("The default study", [fpmatrix, "study"], folder),
    ]


def _tenfold(work: str, large: Cost, usual: Cost) -> Row:
    ratio = large.cpu_seconds / usual.cpu_seconds
    return Row(
        work,
        f"{large.cpu_seconds:.0f} CPU-s, {large.megabytes:.0f} MB",
        f"{usual.cpu_seconds:.0f} CPU-s, {usual.megabytes:.0f} MB",
        f"{ratio:.1f}×",
        f"at most {TIMES}×, 1 GB",
        ratio <= TIMES and large.megabytes < 1024,
    )


def sizes(fpmatrix: Path, folder: Path) -> list[Row]:
    """Times more variants and larger inputs.

    It uses gcc alone, in float and double, which every variant of both matrices supports.
    """
    study: list[str | Path] = [fpmatrix, "study", "--precision", "f32,f64", "--no-report"]
    usual = planned(fpmatrix, "--compiler", "g++")
    many = planned(fpmatrix, "--compiler", "g++", "--matrix", "full")[: TIMES * len(usual)]
    base = cost([*study, *named(usual), "-o", "usual"], folder)
    more = cost([*study, *named(many), "-o", "more"], folder)
    size = str(TIMES * DEFAULT_SIZE)
    larger = cost([*study, *named(usual), "--size", size, "-o", "larger"], folder)
    return [
        _tenfold(f"{len(many)} variants of `full`, against {len(usual)}", more, base),
        _tenfold("Inputs at ten times the size", larger, base),
    ]
