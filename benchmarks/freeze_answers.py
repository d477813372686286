"""Writes the answers of the default study and of the corpus, without what varies between runs.

Record them before and after a change that should alter none, and compare with `diff -r`.
"""

import argparse
import json
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from explain_check import CORPUS, Case, cases_under, explain, reason_to_skip

# These hold times, costs, or paths of the installation and the work folder.
VARYING = {
    "builds", "commands", "compilations", "compiles", "created", "frontier", "listings", "log",
    "machine", "nanoseconds", "run_time",
}  # fmt: skip


def steady(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: steady(part) for key, part in value.items() if key not in VARYING}
    return [steady(part) for part in value] if isinstance(value, list) else value


def write(file: Path, document: Any) -> None:
    file.write_text(json.dumps(steady(document), indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fpmatrix", type=Path)
    parser.add_argument("folder", type=Path, help="where the answers go")
    options = parser.parse_args()
    tool = options.fpmatrix.resolve()
    options.folder.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as scratch:
        command = [str(tool), "study", "--no-report", "-o", scratch]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        write(options.folder / "study.json", json.loads(Path(scratch, "results.json").read_text()))

    def freeze(case: Case) -> None:
        write(options.folder / f"{case.name}.json", explain(tool, case.subject).document)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(freeze, [case for case in cases_under(CORPUS) if not reason_to_skip(case)]))


if __name__ == "__main__":
    main()
