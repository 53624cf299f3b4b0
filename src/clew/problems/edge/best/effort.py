"""The shared account of a method that runs in stages: its counters and its best board."""

import math
from dataclasses import dataclass

from clew.problems.edge.best.greedy import filled
from clew.problems.edge.model.board import Board
from clew.problems.edge.model.puzzle import Puzzle
from clew.problems.edge.result import EdgeResult, checked, with_board
from clew.running.budget import Budget
from clew.running.result import Result, Status


@dataclass
class Team:
    """Workers on one puzzle. Each takes up the best board of all, to repair, and they share the beam's memory."""

    size: int = 1
    best: Board | None = None


class Effort:
    """`board` is full from the start, and only improves."""

    def __init__(
        self, puzzle: Puzzle, variant: str, budget: Budget, seed: int, compiled: bool | None, team: Team
    ) -> None:
        self.team, self.budget = team, budget
        self.puzzle, self.variant, self.seed, self.compiled = puzzle, variant, seed, compiled
        self.nodes, self.attempts, self.backtracks = 1, 0, 0
        self.compile_seconds = 0.0
        self.is_optimal = False
        self.lacks_nodes = False  # too few are left for another step
        self.start: Board | None = None
        self.board = Board.with_pins_and(puzzle, {})

    def begin(self, start: Board | None) -> None:
        self.start = start
        self.board = checked(filled(self.puzzle, start or self.board), self.puzzle, self.variant)
        self.report(at_once=True)

    @property
    def spent(self) -> float:
        """The share of the budget that has gone."""
        return self.budget.share_spent(self.nodes)

    @property
    def is_timed(self) -> bool:
        """If not, nothing may depend on the clock, so that a run can be repeated."""
        return self.budget.limits.time < math.inf

    @property
    def goes_on(self) -> bool:
        return self._judged("exhausted" if self.is_optimal else None) == "running"

    def finish(self) -> EdgeResult:
        """A method that stops while it could go on has given up."""
        if self.goes_on:
            self._judged("gave_up")
        return self.result(self.budget.status)

    def _judged(self, ending: Status | None) -> Status:
        solutions, lacks_nodes = self.board.is_perfect, self.lacks_nodes
        return self.budget.judge(nodes=self.nodes, solutions=solutions, ending=ending, lacks_nodes=lacks_nodes)

    def count_compiling(self, seconds: float) -> None:
        self.compile_seconds += seconds
        self.budget.refund(seconds)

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
        for name in ("nodes", "attempts", "backtracks"):
            setattr(self, name, getattr(self, name) + getattr(now, name) - getattr(before, name, 0))
        self.count_compiling(now.compile_seconds - (before.compile_seconds if before else 0))

    def report(self, at_once: bool = False) -> None:
        self.budget.report(lambda: self.result("running"), at_once)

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
            seconds=self.budget.seconds,
            compile_seconds=self.compile_seconds,
            compiled=self.compiled is not False,
            solution=board if board.is_perfect else None,
        )
        return with_board(statistics, self.variant, board)
