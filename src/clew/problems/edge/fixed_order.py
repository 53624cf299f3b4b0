"""Strict edge matching in a fixed fill order, as a readable Problem."""

import numpy as np

from clew.engine.problem import Problem
from clew.problems.edge.candidates import Candidates, Touch
from clew.problems.edge.puzzle import opposite


class FixedOrder(Problem, bounds_check=False):
    """An option is a position in the table of candidates. Depth `d` fills the `d`-th open cell."""

    _trusted = True
    _compile_time = ("most_tested",)

    def __init__(self, candidates: Candidates) -> None:
        steps = candidates.steps
        self.cells = len(steps)
        self.colours = candidates.colours
        self.pins_agree = candidates.pins_agree
        self.scores = candidates.scores
        self.starts = candidates.starts
        self.piece = candidates.codes // 4
        self.sides = candidates.sides[candidates.codes].ravel()  # four an option
        self.tile = self.sides.view(np.uint32)  # the same four, to copy in one move

        self.used = np.zeros(candidates.puzzle.cells, bool)
        self.placed = np.zeros(self.cells + 1, np.uint32)  # by depth; the last is never written
        self.shown = self.placed.view(np.uint8)

        # Where in `shown` each step finds its neighbours' colours. An absent neighbour reads as 0.
        def shown_at(touches: tuple[Touch, ...], index: int) -> int:
            it = touches[index] if index < len(touches) else None
            return 4 * it.depth + opposite(it.side) if it else 4 * self.cells

        self.first_list = np.array([step.first_list for step in steps], np.uint32)
        self.near = np.array([shown_at(step.keyed, 0) for step in steps], np.uint32)
        self.far = np.array([shown_at(step.keyed, 1) for step in steps], np.uint32)
        self.most_tested = max((len(step.tested) for step in steps), default=0)
        self.tested_count = np.array([len(step.tested) for step in steps], np.int64)
        self.tested_at = np.zeros((self.cells, 3), np.uint32)
        self.tested_side = np.zeros((self.cells, 3), np.int64)
        for depth, step in enumerate(steps):
            for index, touch in enumerate(step.tested):
                self.tested_at[depth, index] = shown_at(step.tested, index)
                self.tested_side[depth, index] = touch.side

    def options(self, depth: int) -> range:
        key = int(self.shown[self.near[depth]]) + self.colours * int(self.shown[self.far[depth]])
        which = self.first_list[depth] + key
        return range(self.starts[which], self.starts[which + 1])

    def allowed(self, depth: int, option: int) -> bool:
        if self.used[self.piece[option]]:
            return False
        if self.most_tested:
            for i in range(self.tested_count[depth]):
                if self.sides[4 * option + self.tested_side[depth, i]] != self.shown[self.tested_at[depth, i]]:
                    return False
        return True

    def choose(self, depth: int, option: int) -> None:
        self.used[self.piece[option]] = True
        self.placed[depth] = self.tile[option]

    def undo(self, depth: int, option: int) -> None:
        self.used[self.piece[option]] = False

    def complete(self, depth: int) -> bool:
        return depth == self.cells

    def accept(self, depth: int) -> bool:
        return depth == self.cells and self.pins_agree

    def score(self, depth: int) -> int:
        return self.scores[depth]  # type: ignore[no-any-return]
