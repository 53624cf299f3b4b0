"""The shared account of a method that runs in stages: its limits, its counters and its best board."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from clew.problems.edge.best.greedy import filled
from clew.problems.edge.model.board import Board
from clew.problems.edge.model.puzzle import Puzzle
from clew.problems.edge.result import EdgeResult, checked, with_board
from clew.running.interrupts import Interrupt
from clew.running.limits import Limits
from clew.running.result import Result, Status
from clew.running.search import PROGRESS_PERIOD, Progress


@dataclass
class Team:
    """Workers on one puzzle. Each takes up the best board of all, to repair, and they share the beam's memory."""

    size: int = 1
    best: Board | None = None


class Effort:
    """`board` is full from the start, and only improves."""

    def __init__(
        self,
        puzzle: Puzzle,
        variant: str,
        limits: Limits,
        progress: Progress | None,
        seed: int,
        compiled: bool | None,
        team: Team,
    ) -> None:
        self.team = team
        self.puzzle, self.variant, self.seed, self.compiled = puzzle, variant, seed, compiled
        self.limits = limits
        self.interrupt = Interrupt()
        self.nodes, self.attempts, self.backtracks = 1, 0, 0
        self.compile_seconds = 0.0
        self.is_optimal = False
        self.lacks_nodes = False  # too few are left for another step
        self.start: Board | None = None
        self.board = Board.with_pins_and(puzzle, {})
        self._progress, self._began, self._report_at = progress, perf_counter(), 0.0

    def begin(self, start: Board | None) -> None:
        self.start = start
        self.board = checked(filled(self.puzzle, start or self.board), self.puzzle, self.variant)
        self.report()

    @property
    def seconds(self) -> float:
        return perf_counter() - self._began - self.compile_seconds

    @property
    def spent(self) -> float:
        """The share of the budget that has gone."""
        return max(self.seconds / max(self.limits.time, 1e-9), self.nodes / self.limits.nodes)

    @property
    def is_timed(self) -> bool:
        """If not, nothing may depend on the clock, so that a run can be repeated."""
        return self.limits.time < float("inf")

    @property
    def status(self) -> Status:
        reasons: dict[Status, bool] = {
            "solved": self.board.is_perfect,
            "exhausted": self.is_optimal,
            "time_limit": self.seconds >= self.limits.time,
            "node_limit": self.nodes >= self.limits.nodes or self.lacks_nodes,
            "interrupted": self.interrupt.requested,
        }
        return next((name for name, holds in reasons.items() if holds), "running")

    @property
    def goes_on(self) -> bool:
        return self.status == "running"

    def off_the_clock(self, compile_it: Callable[[], Any]) -> Any:
        began = perf_counter()
        try:
            return compile_it()
        finally:
            self.compile_seconds += perf_counter() - began

    def offer(self, board: Board, ties: bool = False) -> None:
        """Keep the board if it is better. Taking `ties` lets a local search move across a plateau."""
        full = board if board.placed == board.cells else filled(self.puzzle, board)
        if full.score + ties > self.board.score:
            self.board = checked(full, self.puzzle, self.variant)
        best = self.team.best
        self.team.best = self.board = best if best and best.score > self.board.score else self.board
        self.report()

    def count(self, before: Result | None, now: Result) -> None:
        """Add what a tree search has done between two of its results."""
        for name in ("nodes", "attempts", "backtracks", "compile_seconds"):
            setattr(self, name, getattr(self, name) + getattr(now, name) - getattr(before, name, 0))

    def report(self) -> None:
        if self._progress and self.seconds >= self._report_at:
            self._progress(self.result("running"))
            self._report_at = self.seconds + PROGRESS_PERIOD

    def result(self, status: Status) -> EdgeResult:
        board = self.board
        statistics = Result(
            status=status,
            solutions=int(board.is_perfect),
            nodes=self.nodes,
            attempts=self.attempts,
            backtracks=self.backtracks,
            max_depth=board.placed,
            depth_at_stop=board.placed,
            seconds=self.seconds,
            compile_seconds=self.compile_seconds,
            compiled=self.compiled is not False,
            solution=board if board.is_perfect else None,
        )
        return with_board(statistics, self.variant, board)
