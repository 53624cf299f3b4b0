"""How well the pieces that a partial board has left are likely to fit, in units of one break.

If colour c is on s free sides, and m joins of that colour are yet to start, there are s! / m! ways to deal
those sides out. The product over the colours is proportional to the expected number of perfect completions.
Its logarithm has hardly any slope while the colours are even, so at first a fixed worth for each colour leads the way.
"""

from typing import Any

import numpy as np

from clew.problems.edge.beam.route import Route
from clew.problems.edge.model.codes import ROTATIONS
from clew.problems.edge.model.colours import late_worth
from clew.problems.edge.model.puzzle import GREY

# These were tuned on generated puzzles.
BREAKS_PER_NAT = 0.17
SIDE_FLOOR, JOIN_FLOOR = 0.3, 0.35  # keep the logarithms finite, since a break can stand in for any colour
WORTH = 0.04  # breaks for each unit of `late_worth`
FADE = (0.43, 0.8)  # the shares of the board between which that worth fades out
WIDENING, EARLY_WIDTH = (0.4, 0.65), 0.3  # width matters less while there are exact fits to spare
NOISE = 0.03  # breaks ties
OPTIMISM = 0.4  # a board is offered tiles that break a join unless only the best, by this margin, could be kept


class Outlook:
    """Tables by a colour's `supply` (free sides) and `surplus` (those less the sides that tiles wait for)."""

    def __init__(self, route: Route, counts: bool, leads: bool, like: "Outlook | None" = None) -> None:
        """`like` is that of the whole board, whose compiled code a part of it can then use."""
        sides_by_piece = route.sides[::ROTATIONS]
        self.supply = np.bincount(sides_by_piece[route.pieces].ravel(), minlength=route.colours)
        self.surplus = self.supply - np.bincount(route.fixed.ravel(), minlength=route.colours)
        self.supply[GREY] = self.surplus[GREY] = 0  # never updated
        # Each side of the colour, on a piece or around the region, can lower the surplus by one at most.
        self.extent = int(max(self.supply + np.abs(self.surplus - self.supply))) + 4
        self.count_type: np.dtype[Any] = (
            like.count_type if like else np.dtype(np.int8 if self.extent < 128 else np.int16)
        )
        number = np.arange(-self.extent, self.extent + 1)
        weight = BREAKS_PER_NAT * counts
        self.side_cost = (weight * np.log(np.maximum(number, 0) + SIDE_FLOOR)).astype(np.float32)
        per_side = np.log(np.maximum(number / 2, 0) + JOIN_FLOOR) / 2
        self.surplus_cost = (weight * np.cumsum(per_side)).astype(np.float32)

        self.piece_worth = np.zeros(route.puzzle.cells, np.float32)
        if leads and route.pieces:
            worth = late_worth(route.puzzle, route.pieces)
            self.piece_worth[:] = WORTH * worth[sides_by_piece].sum(axis=1)
        done = np.arange(1, len(route.cells) + 1) / max(1, len(route.cells))
        self.fade = np.interp(done, FADE, [1, 0])
        self.share = np.interp(done, WIDENING, [EARLY_WIDTH, 1])
        self.noise = NOISE if counts or leads else 0.5
        self.optimism = OPTIMISM
