"""Runs the clause learner on a puzzle."""

from typing import Any

from clew.core import clock
from clew.problems.sudoku.answers import STATUSES, SudokuResult
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.learning.search import Learner
from clew.problems.sudoku.method import Method, Request
from clew.problems.sudoku.shape import Shape
from clew.running.result import Result
from clew.running.watch import Watch


class LearningMethod(Method):
    """A node is a decision, and a backtrack is a conflict."""

    def __init__(self, shape: Shape, settings: Any, compiled: bool | None = None) -> None:
        super().__init__(shape, settings, compiled)
        self.learner, self.advance = self.kernel(Learner.advance, Learner)

    def search(self, puzzle: Grid, request: Request) -> Result:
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
                seconds=watch.seconds,
                solution=puzzle.filled(learner.grid) if learner.solutions else None,
            )

        with Watch(request.limits.time, request.progress) as watch:
            learner.start(puzzle.candidates, request.seed, request.limits.nodes, request.limits.solutions)
            while status == "running":
                watch.report(result)
                learner.tick = clock.now()
                status = STATUSES[self.advance()]
                status = watch.status if status == "running" else status
        return result()
