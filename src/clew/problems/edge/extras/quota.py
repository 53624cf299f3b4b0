"""Joshua Blackwood's quota: a few colours must be spent early, so that the last tiles match more often."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clew.problems.edge.model.colours import colour_counts, early_colours
from clew.problems.edge.model.puzzle import Puzzle

SHARE_OF_COLOURS = 0.18
# The quota rises to this share of those colours' sides, by this share of the inner cells, and fastest at first.
SHARE_OF_SIDES, SHARE_OF_CELLS, CURVE = 0.72, 0.65, 1.3


@dataclass(frozen=True)
class Quota:
    """`points` is each piece's sides of the chosen colours, and `least` what a board must have spent, by depth."""

    points: Any
    least: Any

    @classmethod
    def derived(cls, puzzle: Puzzle, cells: Sequence[int]) -> "Quota":
        points = colour_counts(puzzle)[:, early_colours(puzzle, SHARE_OF_COLOURS)].sum(axis=1)
        points[[pin.piece for pin in puzzle.pins]] = 0
        inner = np.cumsum([0, *(not puzzle.is_border(cell) for cell in cells)])  # a border tile has few such sides
        done = np.clip(inner / max(1, SHARE_OF_CELLS * inner[-1]), 0, 1)
        return cls(points, (SHARE_OF_SIDES * points.sum() * (1 - (1 - done) ** CURVE)).astype(np.int64))
