"""Several workers on the same problem, each with its own seed, for methods that have no one tree to split."""

import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from clew.core.stack import NO_LIMIT
from clew.native.primitives import scramble
from clew.running.budget import PROGRESS_PERIOD, Budget
from clew.running.interrupts import stop_with
from clew.running.result import COUNTERS, Result

R = TypeVar("R", bound=Result)
FINAL = ("solved", "exhausted")


def portfolio(run: Callable[[int, Budget], R], workers: int, seed: int, budget: Budget) -> R:
    """`run` takes a seed and a part of the budget. All stop when one succeeds, and the best result is kept."""
    nodes = budget.limits.nodes
    workers = min(workers, nodes)
    if workers == 1:
        return run(seed, budget)
    latest: dict[int, R] = {}
    stop = threading.Event()
    with budget, ThreadPoolExecutor(workers, "clew worker", stop_with, (stop,)) as pool:
        futures = []
        for own in (seed, *(scramble(seed, worker) for worker in range(1, workers))):
            part = budget.part(
                nodes if nodes == NO_LIMIT else nodes // workers, progress=partial(latest.__setitem__, own)
            )
            part.follow(budget.seconds)
            futures.append(pool.submit(run, own, part))
        try:
            running = set(futures)
            while running:
                done, running = wait(running, PROGRESS_PERIOD, FIRST_COMPLETED)
                if any(future.result().status in FINAL for future in done):
                    break
                if latest:
                    budget.report(lambda: _merged(list(latest.values())), at_once=True)
        finally:
            stop.set()
    return _merged([future.result() for future in futures])


def _merged(results: list[R]) -> R:
    def each(name: str) -> list[Any]:
        return [getattr(result, name) for result in results]

    best = max(results, key=lambda result: (result.status == "solved", result.status in FINAL, result.score or 0))
    sums: Any = {name: sum(each(name)) for name in COUNTERS if name != "solutions"}
    most: Any = {name: max(each(name)) for name in ("max_depth", "seconds", "compile_seconds")}
    return replace(best, **sums, **most)
