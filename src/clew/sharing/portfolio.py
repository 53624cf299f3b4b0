"""Several workers on the same problem, each with its own seed, for methods that have no one tree to split."""

import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from clew.core.stack import NO_LIMIT
from clew.native.primitives import scramble
from clew.running.interrupts import Interrupt, stop_with
from clew.running.limits import Limits
from clew.running.result import Result
from clew.running.search import PROGRESS_PERIOD, Progress

R = TypeVar("R", bound=Result)
FINAL = ("solved", "exhausted")


def portfolio(
    run: Callable[[int, Limits, Progress | None], R], workers: int, seed: int, limits: Limits, progress: Progress | None
) -> R:
    """`run` takes a seed, limits and a progress function. All stop when one succeeds, and the best result is kept."""
    workers = min(workers, limits.nodes)
    if workers == 1:
        return run(seed, limits, progress)
    share = replace(limits, nodes=limits.nodes if limits.nodes == NO_LIMIT else limits.nodes // workers)
    latest: dict[int, R] = {}
    stop = threading.Event()
    with Interrupt(), ThreadPoolExecutor(workers, "clew worker", stop_with, (stop,)) as pool:
        seeds = [seed, *(scramble(seed, it) for it in range(1, workers))]
        futures = [pool.submit(run, it, share, partial(latest.__setitem__, it)) for it in seeds]
        try:
            running = set(futures)
            while running:
                done, running = wait(running, PROGRESS_PERIOD, FIRST_COMPLETED)
                if any(it.result().status in FINAL for it in done):
                    break
                if progress and latest:
                    progress(_merged(list(latest.values())))
        finally:
            stop.set()
    return _merged([it.result() for it in futures])


def _merged(results: list[R]) -> R:
    best = max(results, key=lambda it: (it.status == "solved", it.status in FINAL, it.score or 0))
    sums: Any = {name: sum(getattr(it, name) for it in results) for name in ("nodes", "attempts", "backtracks")}
    most: Any = {name: max(getattr(it, name) for it in results) for name in ("max_depth", "seconds", "compile_seconds")}
    return replace(best, **sums, **most)
