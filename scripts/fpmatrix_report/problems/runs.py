"""Reads runs, and joins those of several machines."""

import gzip
import json
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from ..files import ReportError
from ..study import Json

SCHEMA = 1
Runs = Sequence[Json]


def read_run(path: Path) -> Json:
    data = path.read_bytes()
    try:
        run = json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)
    except (ValueError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ReportError(f"{path}: not valid JSON: {error}") from error
    if not isinstance(run, dict) or run.get("schema") != SCHEMA or "gemv_sweep" not in run:
        raise ReportError(f"{path}: not a problems.json in schema {SCHEMA}")
    return run


def case_in(problem: Json, **wanted: str) -> Json:
    (case,) = (case for case in problem["cases"] if wanted.items() <= case.items())
    return dict(case)


def has_run(row: Json) -> bool:
    return bool(row["status"] == "ran")


def kind_of(row: Json) -> tuple[str, str]:
    """Returns a key that matches a variant across machines.

    It ignores versions, but distinguishes OpenCL platforms.
    """
    on_platform = row["compiler"] in ("opencl", "clblast")
    return row["toolchain" if on_platform else "compiler"], row["id"].partition(",")[2]


def joined(
    runs: Runs, pick: Callable[[Json], Json], key: Callable[[Json], object] = kind_of
) -> Json:
    """Returns one case, with each variant's row from the first machine that could run it."""
    cases = [pick(run) for run in runs]
    if len({case["rows"][0].get("result") for case in cases}) > 1:
        raise ReportError(
            f"the runs' baselines differ on {cases[0]['kernel']}, so they cannot share a table"
        )
    rows: dict[object, Json] = {}
    for number, case in enumerate(cases, 1):
        for row in case["rows"]:
            known = rows.get(key(row))
            if known is None or (has_run(row) and not has_run(known)):
                rows[key(row)] = {**row, "run": number}
    return {**cases[0], "rows": list(rows.values())}


def ran(case: Json) -> list[Json]:
    return [row for row in case["rows"] if has_run(row)]
