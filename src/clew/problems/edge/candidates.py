"""For a fixed fill order: which tiles can go in each cell, listed by the colours of its placed neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clew.problems.edge.board import Board
from clew.problems.edge.puzzle import GREY, SIDES, Puzzle, opposite, turned

NOT_GREY = -1
# With more colours than this, a table over pairs of them is mostly empty and misses the CPU's caches.
MOST_COLOURS_FOR_PAIRS = 48


def renumbered_sides(puzzle: Puzzle) -> Any:
    """The four colours of each code, `4 * piece + rotation`, renumbered to leave no gaps."""
    laid = np.array([turned(tile, rotation) for tile in puzzle.tiles for rotation in SIDES])
    return np.searchsorted(np.union1d(laid, [GREY]), laid).astype(np.uint8)


@dataclass(frozen=True)
class Touch:
    """A neighbour that is placed earlier: on which side of the cell it lies, and at which depth it is placed."""

    side: int
    depth: int


@dataclass(frozen=True)
class Step:
    """One cell of the order. The colours of its `keyed` neighbours pick a list, and the `tested` ones filter it."""

    cell: int
    keyed: tuple[Touch, ...]  # the later placed one first
    tested: tuple[Touch, ...]
    first_list: int
    list_count: int
    joins: int  # with pins and with earlier cells


class Candidates:
    """All lists, end to end. List `i` is `codes[starts[i]:starts[i + 1]]`, in the value order.

    A step's list is `first_list + a + colours * b`, where `a` and `b` are the colours that its keyed neighbours
    show it. The rim and the pins are known from the start, so the lists already agree with them.
    """

    def __init__(self, puzzle: Puzzle, cells: Sequence[int], ranking: Sequence[int]) -> None:
        self.puzzle = puzzle
        self.sides = renumbered_sides(puzzle)
        self.colours = int(self.sides.max()) + 1
        self._ranking = np.array(ranking)
        self._pinned = {pin.cell: 4 * pin.piece + pin.rotation for pin in puzzle.pins}
        self._free = np.ones(len(self.sides), bool)
        for pin in puzzle.pins:
            self._free[4 * pin.piece : 4 * pin.piece + 4] = False
        self._tables: dict[tuple[tuple[int, ...], tuple[int, ...]], int] = {}
        self._codes = [np.zeros(0, np.int64)]
        self._lengths = [np.zeros(1, np.int64)]
        self._list_count = 0
        depths = {cell: depth for depth, cell in enumerate(cells)}
        self.steps = [self._step(cell, depths) for cell in depths]
        self.codes = np.concatenate(self._codes).astype(np.uint16)
        self.starts = np.cumsum(np.concatenate(self._lengths)).astype(np.uint32)
        pins_alone = self.board(())
        self.pins_agree = pins_alone.breaks == 0
        self.scores = np.cumsum([pins_alone.score, *(step.joins for step in self.steps)])  # by depth

    def board(self, path: Sequence[int]) -> Board:
        """The board after choosing these positions in `codes`."""
        chosen = {step.cell: self.codes[it] for step, it in zip(self.steps, path, strict=False)}
        return Board.with_pins_and(self.puzzle, chosen)

    def _step(self, cell: int, depths: dict[int, int]) -> Step:
        wanted, touches = [NOT_GREY] * 4, []
        for side in SIDES:
            across = self.puzzle.neighbour(cell, side)
            if across is None:
                wanted[side] = GREY
            elif across in self._pinned:
                wanted[side] = int(self.sides[self._pinned[across], opposite(side)])
            elif depths[across] < depths[cell]:
                touches.append(Touch(side, depths[across]))
        touches.sort(key=lambda it: -it.depth)
        key_size = 2 if self.colours <= MOST_COLOURS_FOR_PAIRS else 1
        keyed, tested = tuple(touches[:key_size]), tuple(touches[key_size:])
        first_list = self._table(tuple(wanted), tuple(it.side for it in keyed))
        joins = len(touches) + sum(colour > GREY for colour in wanted)
        return Step(cell, keyed, tested, first_list, self.colours ** len(keyed), joins)

    def _table(self, wanted: tuple[int, ...], key_sides: tuple[int, ...]) -> int:
        """The first list of the table for cells like this one."""
        if (wanted, key_sides) not in self._tables:
            fits = self._free.copy()
            for side, colour in enumerate(wanted):
                fits &= self.sides[:, side] != GREY if colour == NOT_GREY else self.sides[:, side] == colour
            codes = self._ranking[fits[self._ranking]]
            keys = self.sides[codes][:, key_sides] @ self.colours ** np.arange(len(key_sides))
            self._tables[wanted, key_sides] = self._list_count
            self._list_count += self.colours ** len(key_sides)
            self._codes.append(codes[np.argsort(keys, kind="stable")])
            self._lengths.append(np.bincount(keys, minlength=self.colours ** len(key_sides)))
        return self._tables[wanted, key_sides]
