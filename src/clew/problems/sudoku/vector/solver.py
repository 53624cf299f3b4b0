"""Runs the lanes over a block of puzzles."""

from typing import Any

import numpy as np

from clew.core import clock
from clew.native.primitives import bits
from clew.problems.sudoku.answers import INTERRUPTED, RUNNING, TIME_LIMIT, Answers, Block
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.shape import Shape
from clew.problems.sudoku.solving import Solver
from clew.problems.sudoku.vector.lanes import FINISHED, Lanes
from clew.running.budget import Budget
from clew.running.request import Request
from clew.running.result import Result


class VectorSolver(Solver):
    puzzles_at_once = 8000

    def __init__(self, shape: Shape, settings: Any, compiled: bool | None = None) -> None:
        super().__init__(shape, settings, compiled)
        self.lanes = Lanes(shape)
        self.advance = self.kernel(Lanes.advance, self.lanes)

    def search(self, puzzle: Grid, seed: int, budget: Budget) -> Result:
        return self._search_all(Block.of(puzzle, 0), budget).result(0, puzzle)

    def search_all(self, block: Block, request: Request) -> Answers:
        return self._search_all(block, request.budget())

    def _search_all(self, block: Block, budget: Budget) -> Answers:
        """The puzzles share the budget's stopwatch, and each has its limits to itself."""
        lanes, limits = self.lanes, budget.limits
        answers = Answers.empty(len(block), self.shape.cells)
        lanes.start(block.givens, block.marks, answers, limits.nodes, limits.solutions)
        began_at, begun = np.zeros(len(block)), 0
        with budget:
            while True:
                lanes.tick, slice_began = clock.now(), budget.seconds
                if self.advance() == FINISHED:
                    break
                began_at[begun:], begun = slice_began, lanes.next_puzzle
                for lane in bits(lanes.busy):
                    if budget.is_interrupted:
                        lanes.leave(lane, INTERRUPTED, lanes.depth[lane])
                    elif budget.seconds - began_at[lanes.puzzle[lane]] >= limits.time:
                        lanes.leave(lane, TIME_LIMIT, lanes.depth[lane])
                if budget.is_interrupted:
                    answers.status[answers.status == RUNNING] = INTERRUPTED
                    break
                answers.seconds[0] = budget.seconds
                budget.report(lambda: answers.result(0, block))
        answers.attempts[:] = np.maximum(answers.nodes - 1, 0)
        answers.seconds[:] = answers.nodes * (budget.seconds / max(answers.nodes.sum(), 1))
        return answers
