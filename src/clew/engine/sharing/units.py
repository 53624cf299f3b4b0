"""A unit of work, and how a worker does it."""

import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

from clew.engine.limits import Limits
from clew.engine.result import COUNTERS, Result
from clew.engine.search import Search
from clew.engine.work import Work, share_left, widths_of
from clew.errors import InterpretedWarning

MOST_JOBS_KEPT = 2


@dataclass(frozen=True)
class Piece:
    """`widths` has the number of options at each open node of the work, to judge its size by."""

    work: Work
    widths: tuple[int, ...] = ()

    @property
    def share(self) -> float:
        return share_left(self.work, self.widths)


@dataclass(frozen=True)
class Unit:
    piece: Piece
    limits: Limits
    cost: Any  # the one to beat
    every_solution: bool


@dataclass(frozen=True)
class Outcome:
    """The counters of `result` are the unit's own. `left` remains, and `set_up` was spent other than searching."""

    result: Result
    solution_at: Work | None
    found: list[Any]
    left: Piece | None
    set_up: float


def perform(search: Search, unit: Unit) -> Outcome:
    began = perf_counter()
    search._beat(unit.cost)
    search._take_up(unit.piece.work)
    before = search.result
    search._unspent_set_up = 0
    found = list(search._run(unit.limits, None, unit.every_solution))
    after, work = search.result, search.open_work()
    result = replace(after, **{name: getattr(after, name) - getattr(before, name) for name in (*COUNTERS, "seconds")})
    left = Piece(work, widths_of(search._stack)) if work else None
    return Outcome(result, search._first_at, found, left, perf_counter() - began - result.seconds)


class _Kept(threading.local):
    def __init__(self) -> None:
        self.searches: dict[str, Search] = {}


_kept = _Kept()


def perform_elsewhere(job: str, packed: bytes, unit: Unit) -> bytes:
    """In another process, where each thread makes a job's search once. What it makes is compiled once in all."""
    import cloudpickle

    if job not in _kept.searches:
        for old in list(_kept.searches)[: 1 - MOST_JOBS_KEPT]:
            del _kept.searches[old]
        make: Callable[[], Search] = cloudpickle.loads(packed)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", InterpretedWarning)  # the caller has had it
            _kept.searches[job] = make()
    return bytes(cloudpickle.dumps(perform(_kept.searches[job], unit)))
