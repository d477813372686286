"""python -m soundness FPMATRIX, from benchmarks/: checks explain's claims on generated programs."""

import argparse
import itertools
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from .kinds import KINDS, kind_of
from .log import append_to_log, read_log
from .summary import meets_targets, summary
from .trial import Record, try_seed


def parse_options(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m soundness", description=__doc__)
    parser.add_argument("fpmatrix", type=Path, nargs="?", help="without it, check the generator")
    parser.add_argument("--count", type=int, default=2000, help="how many programs")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, nargs="+", help="these seeds instead")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, metavar="KIND", help=", ".join(KINDS))
    parser.add_argument("-j", "--jobs", type=int, default=1, help="how many programs at once")
    parser.add_argument("--keep", type=Path, help="leave the programs that fail in this folder")
    parser.add_argument("--log", type=Path, help="append to this log, and skip the seeds in it")
    parser.add_argument("--retry", action="store_true", help="run the log's failures again")
    parser.add_argument("--summarise", action="store_true", help="summarise the log; run nothing")
    options = parser.parse_args(arguments)
    if options.count < 1 or options.jobs < 1:
        parser.error("--count and --jobs must be at least 1")
    if (options.retry or options.summarise) and not options.log:
        parser.error("--retry and --summarise need --log")
    if options.log and not (options.fpmatrix or options.summarise):
        parser.error("--log needs FPMATRIX or --summarise")
    if options.fpmatrix and not options.fpmatrix.is_file():
        parser.error(f"{options.fpmatrix} is not a file")
    return options


def chosen_seeds(options: argparse.Namespace) -> list[int]:
    seeds = options.seeds or itertools.count(options.first)
    wanted = (seed for seed in seeds if kind_of(seed) in (options.kinds or KINDS))
    return list(wanted if options.seeds else itertools.islice(wanted, options.count))


def trials(options: argparse.Namespace, seeds: Sequence[int]) -> Iterator[Record]:
    tool = options.fpmatrix and options.fpmatrix.resolve()
    attempt = partial(try_seed, tool, keep_in=options.keep)
    if options.jobs == 1:
        yield from map(attempt, seeds)
        return
    with Pool(options.jobs) as pool:
        yield from pool.imap_unordered(attempt, seeds)


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse_options(arguments)
    records = read_log(options.log) if options.log else {}
    seeds = sorted(records) if options.summarise else chosen_seeds(options)
    done = {seed for seed, record in records.items() if not (options.retry and record.problems)}
    pending = [] if options.summarise else [seed for seed in seeds if seed not in done]
    interrupted = False
    try:
        for count, record in enumerate(trials(options, pending), 1):
            records[record.seed] = record
            if options.log:
                append_to_log(options.log, record)
            state = "; ".join(record.problems) or "ok"
            print(f"[{count}/{len(pending)}] {record.seed} {record.kind}: {state}", file=sys.stderr)
    except KeyboardInterrupt:
        interrupted = True
    finished = [records[seed] for seed in seeds if seed in records]
    print(summary(finished) if finished else "no programs were tried")
    if interrupted:
        return 130
    return 0 if finished and meets_targets(finished) else 1


if __name__ == "__main__":
    raise SystemExit(main())
