"""Tries programs that differ by rounding alone, and programs with a planted bug."""

import argparse
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from .trial import try_seed


def campaign(tool: Path, first: int, count: int, has_bug: bool, jobs: int) -> Counter[str]:
    expected = "beyond-rounding" if has_bug else "within-rounding"
    verdicts: Counter[str] = Counter()
    with ThreadPoolExecutor(jobs) as pool:
        while missing := count - verdicts.total():
            seeds = range(first, first := first + missing)
            for outcome in filter(None, pool.map(partial(try_seed, tool, has_bug=has_bug), seeds)):
                verdicts[outcome.verdict] += 1
                if outcome.verdict != expected:
                    print(outcome, flush=True)
    print("with a bug:" if has_bug else "rounding alone:", dict(verdicts), flush=True)
    return verdicts


def main() -> int:
    parser = argparse.ArgumentParser(prog="rounding_or_bug", description=__doc__)
    parser.add_argument("fpmatrix", type=Path)
    parser.add_argument("--count", type=int, default=200, help="of each kind")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("-j", "--jobs", type=int, default=2)
    options = parser.parse_args()
    rounding, bugs = (
        campaign(options.fpmatrix.resolve(), options.first, options.count, has_bug, options.jobs)
        for has_bug in (False, True)
    )
    wrong = rounding["beyond-rounding"] + bugs["within-rounding"] + (rounding + bugs)["error"]
    return 0 if not wrong and rounding["unknown"] <= options.count / 10 else 1


if __name__ == "__main__":
    raise SystemExit(main())
