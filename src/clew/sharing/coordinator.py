"""Hands out the units, and keeps the ledger."""

import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from time import perf_counter
from typing import Any

from clew.core.stack import NO_LIMIT
from clew.core.work import Work, widths_of
from clew.errors import InputError, warn
from clew.running.gauge import Gauge
from clew.running.interrupts import Interrupt
from clew.running.limits import Limits
from clew.running.result import Result, Status
from clew.running.search import PROGRESS_PERIOD, Progress, Search
from clew.sharing import checkpoints
from clew.sharing.crews import Cluster, Crew, Processes, Threads
from clew.sharing.identity import Identity
from clew.sharing.ledger import Ledger
from clew.sharing.options import Sharing
from clew.sharing.reach import parts_of
from clew.sharing.shipping import Unsendable
from clew.sharing.units import Job, Piece, Unit

ALONE_SECONDS = 0.1  # with "auto", before the other workers join
SAVE_SECONDS, SAVE_SHARE = (0.25, 30), 0.1  # the least and most between checkpoints; and as a share of the run so far
SHORTEST_WAIT, LAST_WAIT = 0.001, 3
# On a deep path, reaching a piece may cost more than searching it. Such costs are held to one part in THRIFT.
COSTLY, THRIFT = 0.015, 20
LISTED_AT_ONCE = 256


class Coordinator:
    """Stands in for a Search. `make` gives one at the start of the work, here or in another process."""

    def __init__(self, make: Callable[[], Search], sharing: Sharing, goal: str) -> None:
        self._sharing = sharing
        self._search = search = make()
        self._sign, self._first = search._hooks.sign, search.result
        began = perf_counter()
        parts = [] if self._first.compiled or search._original._label else parts_of(search._original)
        search._share(parts)
        self._job = Job(make, parts)
        self._identity = None if sharing.checkpoint is None else Identity(search, goal)
        saved = self._identity and checkpoints.load(sharing.checkpoint or "", self._identity)
        start = Piece(search._named_work() or Work(), widths_of(search._stack))
        self._ledger = saved or Ledger([start], start.share, max_depth=self._first.max_depth)
        self._solution = self._ledger.solution(search)
        self._set_up = self._first.seconds + perf_counter() - began
        self._status: Status = "running"
        self._depth = 0
        self._running: dict[Future[Any], Unit] = {}
        self._found: list[Any] = []
        self._overhead = self._split_again_at = 0.0

    @property
    def result(self) -> Result:
        ledger, is_exhausted = self._ledger, self._status == "exhausted"
        return replace(
            self._first,
            **ledger.counters,  # type: ignore[arg-type]
            status=self._status,
            max_depth=ledger.max_depth,
            depth_at_stop=self._first.depth_at_stop if is_exhausted else self._depth,
            seconds=ledger.seconds,
            solution=self._solution,
            best=ledger.best,
            score=ledger.score,
            cost=ledger.cost,
            optimal=(is_exhausted and ledger.path is not None) if self._sign else None,
        )

    def _run(self, limits: Limits, progress: Progress | None, every_solution: bool) -> Iterator[Any]:
        """As `Search._run`. Time and nodes are this run's, and `limit` counts a checkpoint's solutions too."""
        ledger = self._ledger
        self._limits, self._progress, self._every = limits, progress, every_solution
        self._began, self._last_node = ledger.seconds, min(ledger.counters["nodes"] + limits.nodes, NO_LIMIT)
        ledger.seconds += self._set_up
        self._report_at, self._save_at = ledger.seconds + PROGRESS_PERIOD, ledger.seconds + SAVE_SECONDS[0]
        self._gauge = Gauge(ledger.whole, self._share_left(), ledger.seconds)
        self._save(must=True)
        try:
            with self._stop_request() as interrupt:
                crew = self._crew()
            self._search._interrupted_early |= interrupt.requested
            yield from self._found_by(crew)
        except Unsendable as error:
            if self._sharing.cluster is not None:
                raise
            warn(f"{error}; so it runs on one core")
            self._running.clear()  # their pieces stay as they were
            yield from self._found_by(Threads(self._search, 1))

    def _found_by(self, crew: Crew) -> Iterator[Any]:
        try:
            while self._status == "running":
                self._until_found(crew)
                found, self._found = self._found, []
                yield from found
        finally:
            with self._stop_request(), crew:
                self._save()

    def _stop_request(self) -> Interrupt:
        return Interrupt(also_terminate=self._sharing.has_to_close)

    def _crew(self) -> Crew:
        sharing = self._sharing
        if sharing.cluster is not None:
            return Cluster(self._job, sharing.cluster, sharing.workers)
        # Unasked, processes would hide a class's prints and globals, and each worker would fill a table of its own.
        size = 1 if sharing.is_auto and (self._search._hooks.remembers or not self._first.compiled) else sharing.size
        return Processes(self._job, size) if size > 1 and not self._first.compiled else Threads(self._search, size)

    def _until_found(self, crew: Crew) -> None:
        ledger = self._ledger
        origin = perf_counter() - ledger.seconds
        with self._stop_request() as interrupt:
            while self._status == "running" and not self._found:
                if self._judge(interrupt) == "running":
                    self._take_turn(crew)
                else:
                    crew.recall()
                    self._collect(crew, wait(self._running, None if isinstance(crew, Threads) else LAST_WAIT).done)
                    self._status = self._judge(interrupt)
                ledger.seconds = perf_counter() - origin
                if self._progress and ledger.seconds >= self._report_at and self._status == "running":
                    is_exhaustive = self._limits.solutions == NO_LIMIT
                    self._progress(self._gauge.read(self.result, self._share_left()) if is_exhaustive else self.result)
                    self._report_at = ledger.seconds + PROGRESS_PERIOD
                if ledger.seconds >= self._save_at:
                    self._save()
            if self._status == "running" and interrupt.requested:
                self._status = "interrupted"

    def _judge(self, interrupt: Interrupt) -> Status:
        ledger, limits = self._ledger, self._limits
        reasons: dict[Status, bool] = {
            "solved": ledger.counters["solutions"] >= limits.solutions != NO_LIMIT,
            "exhausted": not ledger.pieces,
            "time_limit": ledger.seconds - self._began >= limits.time and ledger.counters["nodes"] > 0,
            "node_limit": ledger.counters["nodes"] >= self._last_node,
            "interrupted": interrupt.requested or self._search._interrupted_early,
        }
        return next((name for name, holds in reasons.items() if holds), "running")

    def _take_turn(self, crew: Crew) -> None:
        """Give every idle worker a unit, and wait for one to come back. If some stay idle, fetch work to split."""
        spent = self._ledger.seconds - self._began
        is_alone = self._sharing.is_auto and isinstance(crew, Threads) and spent < ALONE_SECONDS
        size = 1 if is_alone else crew.size
        may_split = size > 1 and perf_counter() >= self._split_again_at
        waiting = self._waiting(wanted=size + size // 2 - len(self._running) if may_split else 0)
        usual = min(crew.longest_slice, crew.shortest_slice + spent / 10)
        seconds = max(0, min(max(usual, THRIFT * self._overhead), self._limits.time - spent))
        for idle, piece in zip(range(size - len(self._running), 0, -1), waiting, strict=False):
            nodes = (
                self._last_node - self._ledger.counters["nodes"] - sum(it.limits.nodes for it in self._running.values())
            )
            is_limited = self._last_node < NO_LIMIT
            if nodes > 0 or not is_limited:
                needs_opening = idle > 1 and len(waiting) == 1 and piece.work.left is None and not piece.work.above
                limits = Limits(
                    0 if needs_opening else seconds,
                    math.ceil(nodes / idle) if is_limited else NO_LIMIT,
                    self._solutions_wanted(),
                )
                unit = Unit(piece, limits, self._ledger.cost, self._every, self._ledger.wants_solution_of(piece))
                self._running[crew.submit(unit)] = unit
        is_short = may_split and len(self._running) < size
        done = wait(
            self._running, max(SHORTEST_WAIT, self._overhead) if is_short else PROGRESS_PERIOD / 2, FIRST_COMPLETED
        ).done
        if is_short and not done:
            crew.recall()
        self._collect(crew, done)

    def _waiting(self, wanted: int) -> list[Piece]:
        """The pieces that no worker has, in the order of the tree, after splitting the largest to make enough."""
        pieces, taken = self._ledger.pieces, {id(it.piece) for it in self._running.values()}
        waiting = [it for it in pieces if id(it) not in taken]
        whole: list[Piece] = []
        while waiting and len(waiting) + len(whole) < wanted:
            largest = max(waiting, key=lambda it: it.share)
            halves = [Piece(it, largest.widths) for it in largest.work.halves(self._search._can_spare)]
            self._ledger.replace(largest, halves)
            waiting = [it for it in waiting if it is not largest]
            (waiting if len(halves) > 1 else whole).extend(halves)
        return [it for it in pieces if id(it) not in taken]

    def _solutions_wanted(self) -> int:
        """An optimiser comes back with each improvement, so that the others learn of it."""
        limit = self._limits.solutions
        wanted = limit if limit == NO_LIMIT else max(1, limit - self._ledger.counters["solutions"])
        return 1 if self._sign else min(wanted, LISTED_AT_ONCE) if self._every else wanted

    def _collect(self, crew: Crew, done: set[Future[Any]]) -> None:
        ledger = self._ledger
        for future in done:
            unit, outcome = self._running.pop(future), crew.outcome(future)
            room = self._limits.solutions - ledger.counters["solutions"]
            if outcome is None or (outcome.result.solutions > room and room < unit.limits.solutions != NO_LIMIT):
                continue  # lost, or past the limit because of another worker's finds: the piece stays as it was
            is_new = ledger.enter(unit.piece, outcome, self._sign)
            self._solution = outcome.result.solution if is_new else self._solution
            self._depth = outcome.result.depth_at_stop
            self._found += outcome.found if self._every and (is_new or not self._sign) else []
            self._overhead = max(outcome.set_up, self._overhead / 2)
            if outcome.set_up > max(COSTLY, outcome.result.seconds):
                self._split_again_at = perf_counter() + THRIFT * outcome.set_up
            self._first = replace(self._first, compiled=self._first.compiled and outcome.result.compiled)
            if is_new and self._sign:
                crew.recall()

    def _share_left(self) -> float:
        return sum(it.share for it in self._ledger.pieces)

    def _save(self, must: bool = False) -> None:
        path, ledger = self._sharing.checkpoint, self._ledger
        least, most = SAVE_SECONDS
        self._save_at = ledger.seconds + min(most, max(least, SAVE_SHARE * (ledger.seconds - self._began)))
        if path is None or self._identity is None:
            return
        try:
            checkpoints.save(path, self._identity, ledger)
        except OSError as error:
            message = f"{os.fspath(path)}: can't save the checkpoint: {error.strerror}"
            if must and not os.path.exists(path):
                raise InputError(message) from None
            warn(f"{message}. The one before is whole, and the search goes on.")
