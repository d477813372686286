"""Explains generated projects of 200 files and 20,000 lines, each with two planted causes."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

from project_generator import A, B, generate

MOST_STEPS = 60


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fpmatrix", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4])
    parser.add_argument("--files", type=int, default=200)
    options = parser.parse_args()
    print("seed  lines  outputs  steps  compilations  seconds  both lines")
    passed = True
    for seed in options.seeds:
        # One total for the whole program is the hardest case, as it does not localise the cause.
        outputs = 1 if seed % 2 else 10
        with tempfile.TemporaryDirectory() as scratch:
            planted = generate(Path(scratch), seed, options.files, outputs)
            command = [options.fpmatrix.resolve(), "explain", ".", "--json", "--a", A, "--b", B]
            start = time.monotonic()
            answer = json.loads(subprocess.run(command, cwd=scratch, capture_output=True).stdout)
            seconds = time.monotonic() - start
        found = {
            cause["mechanism"]: [
                f"{x['file']}:{x['line']}" for x in cause["lines"] if x["confirmed"]
            ]
            for cause in answer["causes"]
        }
        right = found == {mechanism: [line] for mechanism, line in planted.lines.items()}
        passed &= right and answer["builds"] <= MOST_STEPS
        print(
            f"{seed:4}{planted.line_count:7}{outputs:9}{answer['builds']:7}"
            f"{answer['compilations']:14}{seconds:9.0f}  {right}",
            flush=True,
        )
    return 0 if passed else 1


if __name__ == "__main__":
    raise SystemExit(main())
