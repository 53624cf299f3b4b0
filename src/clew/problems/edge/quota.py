"""Joshua Blackwood's quota: a few colours must be spent early, so that the last tiles match more often."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from clew.problems.edge.colours import colour_counts, early_colours
from clew.problems.edge.puzzle import Puzzle

SHARE_OF_COLOURS = float(os.environ.get("QC", 0.18))
# The quota rises to this share of those colours' sides, by this share of the cells, and fastest at first.
SHARE_OF_SIDES, SHARE_OF_CELLS, CURVE = (
    float(os.environ.get(k, v)) for k, v in (("QS", 0.85), ("QD", 0.62), ("QV", 1.2))
)


@dataclass(frozen=True)
class Quota:
    """`points` is each piece's sides of the chosen colours, and `least` what a board must have spent, by depth."""

    points: Any
    least: Any

    @classmethod
    def derived(cls, puzzle: Puzzle) -> "Quota":
        points = colour_counts(puzzle)[:, early_colours(puzzle, SHARE_OF_COLOURS)].sum(axis=1)
        points[[pin.piece for pin in puzzle.pins]] = 0
        cells = puzzle.cells - len(puzzle.pins)
        done = np.clip(np.arange(cells + 1) / max(1, SHARE_OF_CELLS * cells), 0, 1)
        return cls(points, (SHARE_OF_SIDES * points.sum() * (1 - (1 - done) ** CURVE)).astype(np.int64))
