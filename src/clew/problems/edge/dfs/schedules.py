"""Break schedules: how many mismatched joins a board may have, by how full it is."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from clew.problems.edge.dfs.reach import cell_outlooks, match_odds
from clew.problems.edge.model.puzzle import Puzzle

SCALE = 256
FITTED = "fitted"
# In a fitted schedule, the log of the number of partial boards may rise this far above its strict peak. By the end,
# that ceiling has fallen by this share of the log of the budget.
RISE, FALL = 1.0, 0.1
LOOK_AHEAD = 40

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


def fitted_budgets(
    puzzle: Puzzle, cells: Sequence[int], per_cell: int, nodes: float, skews: Sequence[float] | None = None
) -> list[int]:
    """Open each break as soon as the expected number of partial boards can bear it.

    That number peaks while the search is still strict, and the breaks must not lift it much above that peak, or the
    search would never get past them. A larger budget of nodes can afford a ceiling that falls, and so fewer breaks.
    `skews` multiplies the odds of an inner match, by depth.
    """
    growths = _growths(puzzle, cells, per_cell, skews or [1.0] * len(cells))
    heights, budget = np.cumsum([0, *(math.log(growth[0]) for growth in growths)]), math.log(min(max(nodes, 1), 1e15))
    peak = int(np.argmax(heights))
    room = max(RISE, budget / 2 - heights[peak])  # a tight puzzle's peak is too low to use the budget
    ceilings = room - FALL * budget * np.linspace(0, 1, len(cells) - peak)
    boards = np.ones(1)  # by number of breaks, as a share of the peak
    allowed = [0] * (len(puzzle.pins) + peak + 1)
    for done, growth in enumerate(growths[peak:]):
        most, ahead = allowed[-1], growths[peak + done :][:LOOK_AHEAD]
        while most + 1 < len(boards) + len(growth) - 1 and _stays_under(boards, most + 1, ahead, ceilings[done:]):
            most += 1
        boards = np.convolve(boards, growth)[: most + 1]
        allowed.append(most)
    return allowed


def _stays_under(boards: Any, most: int, growths: list[Any], ceilings: Any) -> bool:
    for growth, ceiling in zip(growths, ceilings, strict=False):
        boards = np.convolve(boards, growth)[: most + 1]
        if boards.sum() > math.exp(ceiling):
            return False
    return True


def _growths(puzzle: Puzzle, cells: Sequence[int], per_cell: int, skews: Sequence[float]) -> list[Any]:
    """For each cell, how many tiles can be expected to fit it with 0, 1, ... breaks."""
    odds, growths = match_odds(puzzle), []
    for (tiles, joins), skew in zip(cell_outlooks(puzzle, cells), skews, strict=True):
        ways = np.array([float(tiles)])
        for along_rim in joins:
            match = min(0.99, odds[True] if along_rim else odds[False] * skew)
            ways = np.convolve(ways, [match, 1 - match])
        growths.append(ways[: per_cell + 1])
    return growths
