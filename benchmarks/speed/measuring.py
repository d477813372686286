"""Measures a command's time and memory, and defines a row of the results table."""

import os
import re
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Words = Sequence[str | Path]


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak resident memory of the command itself, without its children."""


@dataclass
class Row:
    work: str
    measured: str
    baseline: str
    figure: str
    target: str
    met: bool | None
    """None if this machine cannot measure it."""


def _peak_megabytes(pid: int) -> float:
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0


def cost(command: Words, folder: Path) -> Cost:
    log = folder / "last.log"
    start, peak = time.monotonic(), 0.0
    with log.open("w") as out:
        process = subprocess.Popen(command, cwd=folder, stdout=out, stderr=out)
    while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        peak = max(peak, _peak_megabytes(process.pid))
        time.sleep(0.02)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise SystemExit(f"{command[:4]} failed:\n{log.read_text()[-2000:]}")
    return Cost(time.monotonic() - start, usage.ru_utime + usage.ru_stime, peak)


def planned(fpmatrix: Path, *options: str | Path) -> list[list[str]]:
    """Returns the id, the flags and any remark of each planned variant."""
    command = [fpmatrix, "study", "--list", *options]
    listed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [line.split("\t") for line in listed.splitlines()]


def named(variants: list[list[str]]) -> list[str]:
    return [word for variant in variants for word in ("--variant", variant[0])]
