"""Break schedules: how many mismatched joins a board may have, by how full it is."""

import math
import os
from collections.abc import Sequence

import numpy as np

from clew.problems.edge.puzzle import Puzzle
from clew.problems.edge.quota import Quota
from clew.problems.edge.reach import cell_outlooks, match_odds

SCALE = 256
FITTED = "fitted"
# In a fitted schedule, the log of the number of partial boards may dip this far, and by the end fall by this
# share of the log of the budget.
DIP, FALL = float(os.environ.get("DIP", 3)), float(os.environ.get("FALL", 0.4))

# One more break opens at each depth, on a board of 256 cells. They are Joshua Blackwood's and Louis Verhaard's.
SCHEDULES: dict[str, tuple[int, ...]] = {
    "strict": (),
    "blackwood": (201, 206, 211, 216, 221, 225, 229, 233, 237, 239, 241, 256),
    "verhaard": (193, 202, 209, 216, 221, 226, 230, 234, 237, 240, 240, 240),
}


def budgets(schedule: str | Sequence[int], cells: int) -> list[int]:
    """The most breaks on a board with 0, 1, ... `cells` cells filled, pins included."""
    depths = SCHEDULES[schedule] if isinstance(schedule, str) else schedule
    return [sum(depth * cells <= filled * SCALE for depth in depths) for filled in range(cells + 1)]


def fitted_budgets(puzzle: Puzzle, cells: Sequence[int], per_cell: int, quota: Quota | None, nodes: float) -> list[int]:
    """Open a break whenever the expected number of partial boards would otherwise fall too far below its peak.

    A schedule that kept them level would reach a full board cheaply. A larger budget of nodes can afford a steeper fall.
    """
    odds, fall = match_odds(puzzle), FALL * math.log(max(nodes, 1))
    boards = np.zeros(2 * puzzle.cells + 3)  # by number of breaks, relative to their sum
    boards[0], allowed, height, peak_depth = 1.0, 0, 0.0, 0
    by_depth = [0] * (len(puzzle.pins) + 1)
    for depth, (tiles, joins) in enumerate(cell_outlooks(puzzle, cells)):
        inner_odds = odds[False] * _skew(quota, depth, len(cells))
        ways = np.array([float(tiles)])
        for along_rim in joins:
            match = min(0.99, odds[True] if along_rim else inner_odds)
            ways = np.convolve(ways, [match, 1 - match])
        grown = np.convolve(boards, ways[: per_cell + 1])
        floor = -DIP - fall * (depth - peak_depth) / (len(cells) - peak_depth)
        for _ in range(per_cell):
            allowed += height + math.log(grown[: allowed + 1].sum()) < floor
        total = grown[: allowed + 1].sum()
        boards[: allowed + 1] = grown[: allowed + 1] / total
        height += math.log(total)
        if height > 0 and not allowed:
            height, peak_depth = 0.0, depth
        by_depth.append(allowed)
    return by_depth


def _skew(quota: Quota | None, depth: int, cells: int) -> float:
    """How much likelier a match is, once the quota has thinned out its colours."""
    if quota is None or not quota.points.any():
        return 1.0
    usual = quota.points.sum() / (4 * cells)
    now = min(usual, (quota.points.sum() - quota.least[depth]) / (4 * (cells - depth)))
    return float(now**2 / usual + (1 - now) ** 2 / max(1 - usual, 1e-9))
