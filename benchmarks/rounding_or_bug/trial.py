"""Tries one seed, with or without a bug. The size of a bug is measured without fpmatrix."""

import json
import math
import random
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .programs import Program, generate

LEAST_BUG = 100
INPUTS = 12


@dataclass(frozen=True)
class Outcome:
    seed: int
    algorithm: str
    b: str
    verdict: str
    reason: str


def results(folder: Path, name: str, text: str, command: str, inputs: int = 1) -> list[list[float]]:
    """Builds the text and returns x and y for each input. An input is a count of arguments."""
    (folder / name).write_text(text)
    subprocess.run([*command.split(), name, "-o", "program", "-lm"], cwd=folder, check=True)
    runs = (
        subprocess.check_output([folder / "program", *"." * k], text=True) for k in range(inputs)
    )
    return [[float(line.split("=")[1]) for line in run.splitlines()] for run in runs]


def noise_of(folder: Path, program: Program) -> tuple[list[float], list[float]]:
    """Returns A's results, and the root mean square of their errors over neighbouring inputs."""
    plain, wide = (
        results(folder, program.file, program.text(is_wide, 17), program.command(), INPUTS)
        for is_wide in (False, True)
    )
    half_ulp = 2.0 ** -(24 if program.real_bytes == 4 else 53)
    errors = [
        math.dist([run[k] for run in plain], [run[k] for run in wide]) / INPUTS**0.5 for k in (0, 1)
    ]
    return plain[0], [
        max(error, half_ulp * abs(x), 1e-300) for error, x in zip(errors, plain[0], strict=True)
    ]


def with_bug(folder: Path, program: Program, seed: int) -> str | None:
    """Returns a build whose constant is just wrong enough to move a result by 100 noises."""
    values, noise = noise_of(folder, program)
    flags = random.Random(seed).choice(["-O2", program.loose_flags])
    error = 3e-7 if program.real_bytes == 4 else 1e-15
    for _ in range(12):
        command = program.command(flags, 1 + error)
        [moved] = results(folder, program.file, program.text(digits=17), command)
        size = max(abs(x - y) / n for x, y, n in zip(moved, values, noise, strict=True))
        if not math.isfinite(size) or error > 0.1:
            return None
        if size >= LEAST_BUG:
            return command
        error *= min(30, 1.2 * LEAST_BUG / max(size, 1))
    return None


def try_seed(tool: Path, seed: int, has_bug: bool) -> Outcome | None:
    """Returns None if the seed gives no difference, or no bug of the wanted size."""
    program = generate(seed)
    with tempfile.TemporaryDirectory() as scratch:
        folder, a = Path(scratch), program.command()
        b = with_bug(folder, program, seed) if has_bug else program.command(program.loose_flags)
        if not b:
            return None
        printed = [results(folder, program.file, program.text(), side) for side in (a, b)]
        if printed[0] == printed[1]:
            return None
        command = [str(tool), "explain", program.file, "--a", a, "--b", b, "--json", "-j1"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    failure = {"verdict": "error", "reason": done.stderr[-300:]}
    weighed = json.loads(done.stdout)["significance"] if done.returncode == 1 else failure
    return Outcome(seed, program.algorithm, b, weighed["verdict"], weighed["reason"])
