"""Measures `fpmatrix compare` on pairs of large files, against the time that reading them takes.

"Bytes" is the time of plain reads of both files. "Library" is the time that h5py or netCDF4 takes
to read their values in blocks.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]
import netCDF4
import numpy as np

Array = np.ndarray[Any, Any]
Writer = Callable[[Path, Array], object]
COLUMNS = 10_000
ROWS_AT_A_TIME = 25

# A child's peak memory starts from its parent's, so a small process starts the command.
MEASURE = """
import resource, subprocess, sys, time
start = time.monotonic()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)
"""


def write_hdf5(path: Path, values: Array, **storage: object) -> None:
    with h5py.File(path, "w") as file:
        file.create_dataset("u", data=values, **storage)


def write_netcdf(path: Path, values: Array, form: Any) -> None:
    with netCDF4.Dataset(path, "w", format=form) as file:
        file.createDimension("y", len(values))
        file.createDimension("x", COLUMNS)
        file.createVariable("u", "f8", ("y", "x"), fill_value=False)[:] = values


def write_text(path: Path, values: Array, line: str) -> None:
    """Writes about as many bytes as the array has, by repeating its first numbers."""
    lines = "".join(map(line.format, values.flat[:200_000:2], values.flat[1:200_000:2])).encode()
    with path.open("wb") as file:
        for _ in range(round(values.nbytes / len(lines))):
            file.write(lines)


def nudged(values: Array) -> Array:
    steps = np.random.default_rng(2).integers(-3, 4, values.shape, np.int8)
    moved: Array = values.view(np.int64) + steps
    return moved.view(np.float64)


def with_one_change(values: Array) -> Array:
    changed = values.copy()
    changed.flat[1000] += 1e-9
    return changed


LOG = partial(write_text, line="energy = {:.16e} J, residual {:.16e} (relative)\n")
COMPRESSED = partial(write_hdf5, chunks=(ROWS_AT_A_TIME, 2500), compression=1, shuffle=True)
# For each case: the files' suffix, their writer, and how B's values follow from A's.
CASES: dict[str, tuple[str, Writer, Callable[[Array], Array]]] = {
    "npy": (".npy", np.save, nudged),
    "npy-one-change": (".npy", np.save, with_one_change),
    "npy-transposed": (".npy", np.save, lambda a: a.ravel().reshape(a.shape, order="F").copy()),
    "npy-integers": (".npy", lambda path, a: np.save(path, a.view("i8") % 1000), nudged),
    "raw": (".bin", lambda path, a: a.tofile(path), nudged),
    "hdf5": (".h5", write_hdf5, nudged),
    "hdf5-compressed": (".h5", COMPRESSED, nudged),
    "netcdf-4": (".nc", partial(write_netcdf, form="NETCDF4"), nudged),
    "netcdf-classic": (".nc", partial(write_netcdf, form="NETCDF3_64BIT_DATA"), nudged),
    "log-one-change": (".log", LOG, with_one_change),
    "log": (".log", LOG, nudged),
    "table": (".csv", partial(write_text, line="{:.16e},{:.16e}\n"), nudged),
}


def read_bytes(path: Path) -> None:
    buffer = bytearray(1 << 18)
    with path.open("rb", buffering=0) as file:
        while file.readinto(buffer):
            pass


def read_values(path: Path) -> None:
    with h5py.File(path) if path.suffix == ".h5" else netCDF4.Dataset(path) as file:
        if path.suffix == ".nc":
            file.set_auto_maskandscale(False)
        values = file["u"]
        for row in range(0, len(values), ROWS_AT_A_TIME):
            values[row : row + ROWS_AT_A_TIME]


def drop_from_cache(paths: list[Path]) -> None:
    for path in paths:
        with path.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def measure(fpmatrix: str, paths: list[Path], from_disk: bool) -> str:
    """Returns a row of the table. Quick cases take the best of five runs."""

    def compare() -> list[float]:
        words = [fpmatrix, "compare", *map(str, paths), "--type", "f64"]
        printed = subprocess.check_output([sys.executable, "-c", MEASURE, *words]).split()
        if printed[0] != b"1":
            raise SystemExit(f"expected a difference, but the exit status was {int(printed[0])}")
        return [float(word) for word in printed[1:]]

    def seconds_to(read: Callable[[Path], None]) -> list[float]:
        start = time.monotonic()
        for path in paths:
            read(path)
        return [time.monotonic() - start]

    def best(run: Callable[[], list[float]]) -> list[float]:
        runs: list[list[float]] = []
        while len(runs) < 5 and sum(figures[0] for figures in runs) < 4:
            if from_disk:
                drop_from_cache(paths)
            runs.append(run())
        return min(runs)

    wall, cpu, memory = best(compare)
    (plain,) = best(partial(seconds_to, read_bytes))
    has_library = paths[0].suffix in (".h5", ".nc")
    library = f"{best(partial(seconds_to, read_values))[0]:.2f}" if has_library else ""
    return f"{wall:.2f} | {cpu:.2f} | {plain:.2f} | {library} | {memory / 1e6:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fpmatrix")
    parser.add_argument("cases", nargs="*", help=f"of {', '.join(CASES)} (default: all)")
    parser.add_argument("--megabytes", type=int, default=1000, help="the size of each file")
    parser.add_argument("--from-disk", action="store_true", help="not from the page cache")
    options = parser.parse_args()
    a = np.random.default_rng(1).random((options.megabytes * 10**6 // 8 // COLUMNS, COLUMNS))
    print("| Case | Seconds | CPU | Bytes | Library | MB |\n|---|--:|--:|--:|--:|--:|")
    for name in options.cases or CASES:
        suffix, write, change = CASES[name]
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, side + suffix) for side in "ab"]
            write(paths[0], a)
            write(paths[1], change(a))
            row = measure(options.fpmatrix, paths, options.from_disk)
            print(f"| `{name}` | {row} |", flush=True)


if __name__ == "__main__":
    main()
