"""Restarts: many short searches from random openings, so that one barren subtree can't take all the time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from time import perf_counter

from clew.errors import InputError
from clew.native.primitives import scramble
from clew.running.interrupts import Interrupt
from clew.running.limits import Limits, positive_count
from clew.running.result import Result
from clew.running.search import PROGRESS_PERIOD, Progress, Search

Scout = Callable[[int], Search]  # a shuffled search of the whole tree, from a seed
Diver = Callable[[Sequence[int]], Search]  # a search of the subtree at a path, in the problem's own order

# An opening is shortened after this many runs in a row that use less than this share of their nodes.
BARREN_RUNS, BARREN_SHARE = 4, 0.05


def checked_restarts(cap: int | None, opening: int | None) -> tuple[int, int | None]:
    if cap is None:
        raise InputError("an opening is only for restarts")
    return positive_count("restarts", cap), None if opening is None else positive_count("opening", opening)


def luby(index: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, ... from index 1: Luby, Sinclair and Zuckerman's universal schedule."""
    while (index + 1) & index:
        index -= 2 ** (index.bit_length() - 1) - 1
    return (index + 1) // 2


def restarting(
    scout: Scout,
    diver: Diver | None,
    limits: Limits,
    progress: Progress | None,
    *,
    cap: int,
    opening: int | None,
    seed: int,
    set_up: float = 0,
) -> Result:
    """Run `i` has `cap * luby(i)` nodes. Its first `opening` choices are random, or all of them if that is None.

    The caps grow without bound, so a finite tree is in the end searched whole, and reported as exhausted.
    """
    if limits.solutions != 1:
        raise InputError(
            "restarts can meet one solution twice, so they look only for the first: use solve, with no limit"
        )
    total = _Total(limits, progress, set_up)
    with Interrupt() as total.interrupt:
        index = barren = 0
        while True:
            index += 1
            until, dives = total.nodes + cap * luby(index), luby(index)
            searcher = total.made(scout(scramble(seed, index)))
            while dives and total.nodes < until:
                if total.run(searcher, until, opening) == "exhausted":
                    return total.ended("exhausted")
                if diver and (path := searcher.arrival) is not None and not total.status:
                    began = total.nodes
                    dives = dives - 1 if total.run(total.made(diver(path)), until) == "exhausted" else 0
                    barren = barren + 1 if total.nodes - began < cap * BARREN_SHARE else 0
                    searcher.skip_arrival()
                if total.status:
                    return total.ended(total.status)
            if opening and barren >= BARREN_RUNS:  # setting up a run would cost more than searching it
                opening, barren = max(1, opening - 1), 0


class _Total:
    """The results of all the runs as one."""

    def __init__(self, limits: Limits, progress: Progress | None, set_up: float) -> None:
        self.limits, self.progress = limits, progress
        self.began, self.report_at = perf_counter() - set_up, PROGRESS_PERIOD
        self.compile_seconds = 0.0
        self.result: Result | None = None
        self.interrupt = Interrupt()

    @property
    def nodes(self) -> int:
        return self.result.nodes if self.result else 0

    @property
    def seconds(self) -> float:
        return perf_counter() - self.began - self.compile_seconds

    @property
    def status(self) -> str | None:
        """Why to stop, if there is a reason."""
        reasons = {
            "solved": self.result and self.result.solutions,
            "time_limit": self.seconds >= self.limits.time,
            "node_limit": self.nodes >= self.limits.nodes,
            "interrupted": self.interrupt.requested or (self.result and self.result.status == "interrupted"),
        }
        return next((name for name, holds in reasons.items() if holds), None)

    def made(self, search: Search) -> Search:
        """Finding the machine code again takes time too, but only a real compile is kept off the clock."""
        if self.result is None or search.result.compile_seconds > PROGRESS_PERIOD:
            self.compile_seconds += search.result.compile_seconds
        return search

    def run(self, search: Search, until: int, depth: int | None = None) -> str:
        before = search.result
        after = search.run(
            time=max(0, self.limits.time - self.seconds),
            nodes=max(1, min(until, self.limits.nodes) - self.nodes),
            limit=1,
            progress=lambda now: self._report(self._adding(before, now)),
            until_depth=depth,
        )
        self.result = self._adding(before, after)
        self._report(self.result)
        return after.status

    def _adding(self, before: Result, now: Result) -> Result:
        old = self.result or replace(before, nodes=0, attempts=0, backtracks=0)
        leader = old if now.score is None or (old.score is not None and old.score >= now.score) else now
        return replace(
            now,
            nodes=old.nodes + now.nodes - before.nodes,
            attempts=old.attempts + now.attempts - before.attempts,
            backtracks=old.backtracks + now.backtracks - before.backtracks,
            max_depth=max(old.max_depth, now.max_depth),
            seconds=self.seconds,
            compile_seconds=self.compile_seconds,
            compiled=old.compiled or now.compiled,
            best=leader.best,
            score=leader.score,
        )

    def _report(self, result: Result) -> None:
        if self.progress and result.seconds >= self.report_at:
            self.progress(replace(result, status="running"))
            self.report_at = self.seconds + PROGRESS_PERIOD

    def ended(self, status: str) -> Result:
        assert self.result is not None
        return replace(self.result, status=status, seconds=self.seconds)  # type: ignore[arg-type]
