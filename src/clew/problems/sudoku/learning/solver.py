"""Runs the clause learner on a puzzle."""

from typing import Any

from clew.core import clock
from clew.problems.sudoku.answers import STATUSES, SudokuResult
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.learning.search import Learner
from clew.problems.sudoku.shape import Shape
from clew.problems.sudoku.solving import Solver
from clew.running.budget import Budget
from clew.running.result import Result


class LearningSolver(Solver):
    """A node is a decision, and a backtrack is a conflict."""

    def __init__(self, shape: Shape, settings: Any, compiled: bool | None = None) -> None:
        super().__init__(shape, settings, compiled)
        self.learner = Learner(shape)
        self.advance = self.kernel(Learner.advance, self.learner)

    def search(self, puzzle: Grid, seed: int, budget: Budget) -> Result:
        learner, status = self.learner, "running"

        def result() -> Result:
            return SudokuResult.of(
                status,
                solutions=learner.solutions,
                nodes=learner.nodes,
                attempts=learner.nodes - 1,
                backtracks=learner.conflicts,
                max_depth=learner.max_depth,
                depth_at_stop=0 if status == "exhausted" else learner.level,
                seconds=budget.seconds,
                solution=puzzle.filled(learner.grid) if learner.solutions else None,
            )

        with budget:
            learner.start(puzzle.candidates, seed, budget.limits.nodes, budget.limits.solutions)
            while status == "running":
                budget.report(result)
                learner.tick = clock.now()
                status = STATUSES[self.advance()]
                status = budget.judge() if status == "running" else status
        return result()
