"""Times `fpmatrix compare` on two large .npy files: compare_large.py FPMATRIX [SIDE]."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np


def timed(command: list[str]) -> str:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    status = subprocess.run(command, stdout=subprocess.DEVNULL).returncode
    wall, after = time.monotonic() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if status != 1:
        raise SystemExit(f"expected a difference, but the exit status was {status}")
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return f"{cpu:.1f} s of CPU, {wall:.1f} s in all"


def main() -> None:
    side = int(sys.argv[2]) if len(sys.argv) > 2 else 10_000
    random = np.random.default_rng(1)
    a = random.random((side, side))
    with tempfile.TemporaryDirectory() as folder:
        first, second = Path(folder, "a.npy"), Path(folder, "b.npy")
        command = [sys.argv[1], "compare", str(first), str(second)]
        np.save(first, a)
        np.save(second, a.T)
        print(f"{a.size} doubles, transposed: {timed(command)}", flush=True)
        bits = a.view(np.int64)
        bits += random.integers(-3, 4, a.shape, np.int8)
        np.save(second, a)
        print(f"{a.size} doubles, up to 3 ULPs apart: {timed(command)}", flush=True)


if __name__ == "__main__":
    main()
