"""How well the pieces that a partial board has left are likely to fit, in units of one break.

If colour c is on s free sides, and m joins of that colour are yet to start, there are s! / m! ways to deal
those sides out. The product over the colours is proportional to the expected number of perfect completions.
Its logarithm has hardly any slope while the colours are even, so at first a fixed worth for each colour leads the way.
"""

from dataclasses import dataclass

import numpy as np

from clew.problems.edge.beam.route import Route
from clew.problems.edge.colours import late_worth
from clew.problems.edge.puzzle import GREY


@dataclass(frozen=True)
class Tuning:
    breaks_per_nat: float = 0.2
    side_floor: float = 0.5  # these keep the logarithms finite, since a break can stand in for any colour
    join_floor: float = 0.5
    worth: float = 0.15  # breaks for each unit of `late_worth`
    fade_from: float = 0.55  # shares of the board
    fade_to: float = 0.95
    late_share: float = 0.35
    pull: float = 2.0
    worth_floor: float = 2.0
    parity: float = 0.0
    parity_from: float = 0.8
    noise: float = 0.02
    early_width: float = 0.5
    optimism: float = 0.3


class Outlook:
    """Tables by a colour's `supply` (free sides) and `surplus` (those less the sides that tiles wait for)."""

    def __init__(self, route: Route, tuning: Tuning, counts: bool, leads: bool) -> None:
        self.supply = np.bincount(route.sides[4 * np.array(route.pieces, int)].ravel(), minlength=route.colours)
        self.surplus = self.supply - np.bincount(route.fixed.ravel(), minlength=route.colours)
        self.supply[GREY] = self.surplus[GREY] = 0  # never updated
        # Each side of the colour, on a piece or around the region, can lower the surplus by one at most.
        self.extent = int(max(self.supply + np.abs(self.surplus - self.supply))) + 4
        self.count_type = np.dtype(np.int8 if self.extent < 128 else np.int16)
        number = np.arange(-self.extent, self.extent + 1)
        weight = tuning.breaks_per_nat * counts
        self.side_cost = (weight * np.log(np.maximum(number, 0) + tuning.side_floor)).astype(np.float32)
        per_side = np.log(np.maximum(number / 2, 0) + tuning.join_floor) / 2
        self.surplus_cost = (weight * np.cumsum(per_side)).astype(np.float32)

        self.piece_worth = np.zeros(route.puzzle.cells, np.float32)
        if leads and route.pieces:
            worth = late_worth(route.puzzle, route.pieces, tuning.late_share, tuning.pull, tuning.worth_floor)
            self.piece_worth[:] = tuning.worth * worth[route.sides[::4]].sum(axis=1)
        done = np.arange(1, len(route.cells) + 1) / max(1, len(route.cells))
        self.fade = np.interp(done, [tuning.fade_from, tuning.fade_to], [1, 0])
        self.parity = counts * np.interp(done, [tuning.parity_from, 1], [0, tuning.parity])
        self.share = np.interp(done, [0.4, 0.65], [tuning.early_width, 1])
        self.noise = tuning.noise if counts or leads else 0.5
        self.optimism = tuning.optimism
