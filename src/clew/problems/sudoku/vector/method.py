"""Runs the lanes over a block of puzzles."""

from typing import Any

import numpy as np

from clew.core import clock
from clew.native.primitives import bits
from clew.problems.sudoku.answers import INTERRUPTED, RUNNING, TIME_LIMIT, Answers, Block
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.method import Method, Request
from clew.problems.sudoku.shape import Shape
from clew.problems.sudoku.vector.lanes import FINISHED, Lanes
from clew.running.result import Result
from clew.running.watch import Watch


class VectorMethod(Method):
    puzzles_at_once = 8000

    def __init__(self, shape: Shape, settings: Any, compiled: bool | None = None) -> None:
        super().__init__(shape, settings, compiled)
        self.lanes, self.advance = self.kernel(Lanes.advance, Lanes)

    def search(self, puzzle: Grid, request: Request) -> Result:
        return self.search_all(Block.of(puzzle, 0), request).result(0, puzzle)

    def search_all(self, block: Block, request: Request) -> Answers:
        lanes, limits = self.lanes, request.limits
        answers = Answers.empty(len(block), self.shape.cells)
        lanes.start(block.givens, block.marks, answers, limits.nodes, limits.solutions)
        began_at, begun = np.zeros(len(block)), 0
        with Watch(limits.time, request.progress) as watch:
            while True:
                lanes.tick, slice_began = clock.now(), watch.seconds
                if self.advance() == FINISHED:
                    break
                began_at[begun:], begun = slice_began, lanes.next_puzzle
                for lane in bits(lanes.busy):
                    if watch.interrupted:
                        lanes.leave(lane, INTERRUPTED, lanes.depth[lane])
                    elif watch.seconds - began_at[lanes.puzzle[lane]] >= limits.time:
                        lanes.leave(lane, TIME_LIMIT, lanes.depth[lane])
                if watch.interrupted:
                    answers.status[answers.status == RUNNING] = INTERRUPTED
                    break
                answers.seconds[0] = watch.seconds
                watch.report(lambda: answers.result(0, block))
        answers.attempts[:] = np.maximum(answers.nodes - 1, 0)
        answers.seconds[:] = answers.nodes * (watch.seconds / max(answers.nodes.sum(), 1))
        return answers
