"""Edge matching in a fixed fill order with a budget of breaks, as a readable Problem."""

import numpy as np

from clew.native.primitives import bits
from clew.problems.edge.dfs.candidates import Candidates
from clew.problems.edge.dfs.fixed_order import FixedOrder
from clew.problems.edge.model.puzzle import SIDES


class WithBreaks(FixedOrder, bounds_check=False):
    """A tile's faults are a bit for each side on which it breaks a join. A break counts at both its ends."""

    _trusted = True

    def __init__(self, candidates: Candidates) -> None:
        super().__init__(candidates)
        puzzle, steps = candidates.puzzle, candidates.steps
        self.budget, self.per_cell = candidates.budget, candidates.per_cell
        self.listed_faults = candidates.faults
        self.most_breaks = np.array([len(step.tables) - 1 for step in steps], np.int64)
        self.tables = np.array([(step.tables * 3)[:3] for step in steps], np.int64).reshape(-1, 3)
        self.cell = np.array([step.cell for step in steps], np.int64)
        # Beyond the rim lies one more cell, which never breaks.
        across = [puzzle.neighbour(step.cell, side) for step in steps for side in SIDES]
        self.across = np.array([puzzle.cells if other is None else other for other in across], np.int64).reshape(-1, 4)

        self.broken = np.zeros(puzzle.cells + 1, np.int64)
        for cell, side, matches in candidates.pins_alone.joins():
            self.broken[[cell, puzzle.neighbour(cell, side) or 0]] += not matches
        self.faults = np.zeros(self.cells, np.int64)  # by depth

    def spare(self, depth: int) -> int:
        """How many joins the next tile may break."""
        return max(0, min(self.budget[depth + 1] - self.breaks, self.most_breaks[depth]))

    def options(self, depth: int) -> range:
        return self.list_in(self.tables[depth, self.spare(depth)], depth)

    def faults_of(self, depth: int, option: int) -> int:
        return int(self.listed_faults[option]) | self.tested_faults(depth, option)

    def allowed(self, depth: int, option: int) -> bool:
        if not self.may_use(depth, self.piece[option]):
            return False
        faults = self.faults_of(depth, option)
        for side in bits(faults):
            if self.broken[self.across[depth, side]] >= self.per_cell:
                return False
        return faults == 0 or len(bits(faults)) <= self.spare(depth)

    def choose(self, depth: int, option: int) -> None:
        super().choose(depth, option)
        self.faults[depth] = self.faults_of(depth, option)
        self.count_breaks(depth, 1)

    def undo(self, depth: int, option: int) -> None:
        super().undo(depth, option)
        self.count_breaks(depth, -1)

    def count_breaks(self, depth: int, step: int) -> None:
        for side in bits(self.faults[depth]):
            self.breaks += step
            self.broken[self.cell[depth]] += step
            self.broken[self.across[depth, side]] += step
