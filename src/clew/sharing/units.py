"""A unit of work, and how a worker does it."""

import threading
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

from clew.core.work import Work, share_left, widths_of
from clew.running.limits import Limits
from clew.running.result import COUNTERS, Result
from clew.running.search import Search
from clew.sharing.shipping import Parcel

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
    wants_solution: bool = True  # whether its first could be the first of all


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
    search._seek_first(unit.wants_solution)
    before = search.result
    search._unspent_set_up = 0
    found = list(search._run(unit.limits, None, unit.every_solution))
    after, work = search.result, search._named_work()
    result = replace(after, **{name: getattr(after, name) - getattr(before, name) for name in (*COUNTERS, "seconds")})
    left = Piece(work, widths_of(search._stack)) if work else None
    return Outcome(result, search._first_at, found, left, perf_counter() - began - result.seconds)


@dataclass(frozen=True)
class Job:
    """What another process needs to make the search. `parts` are those of its problem, by which options are named."""

    make: Callable[[], Search]
    parts: Sequence[Any]


def search_in(parcel: Parcel) -> Search:
    with warnings.catch_warnings(action="ignore"):  # the caller has had them
        search: Search = parcel.value()
    search._share(parcel.parts)
    return search


class _Kept(threading.local):
    def __init__(self) -> None:
        self.jobs: dict[str, tuple[Parcel, Search]] = {}


_kept = _Kept()


def perform_elsewhere(name: str, job: bytes, unit: bytes) -> bytes:
    """In another process, where each thread makes a job's search once. What it makes is compiled once in all.

    Only bytes go in and out, and an exception is an answer like any other. So no pool meets a value that it can't
    pickle, which would break it or leave it waiting.
    """
    parcel = Parcel(None, b"", [])
    try:
        if name not in _kept.jobs:
            for old in list(_kept.jobs)[: 1 - MOST_JOBS_KEPT]:
                del _kept.jobs[old]
            parcel = Parcel.opened(job)
            _kept.jobs[name] = parcel, search_in(parcel)
        parcel, search = _kept.jobs[name]
        return parcel.dumps(perform(search, parcel.loads(unit)))
    except BaseException as error:
        return parcel.dumps_error(error)
