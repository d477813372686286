"""Draws in parallel, because drawing is most of a report's time and matplotlib uses one core."""

import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")

jobs = len(os.sched_getaffinity(0))
_tasks: Sequence[Callable[[], Any]] = ()


def _do(index: int) -> Any:
    return _tasks[index]()


def results_of(tasks: Sequence[Callable[[], Result]]) -> list[Result]:
    """Returns the tasks' results. Workers are forked, so the study need not be copied to them."""
    global _tasks
    workers = min(jobs, len(tasks))
    if workers < 2:
        return [task() for task in tasks]
    _tasks = tasks
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        return list(pool.map(_do, range(len(tasks))))
