"""For a fixed fill order: which tiles can go in each cell, listed by the colours of its placed neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clew.problems.edge.dfs.rules import Rules
from clew.problems.edge.model.board import Board
from clew.problems.edge.model.codes import piece_of
from clew.problems.edge.model.colours import renumbered_sides
from clew.problems.edge.model.lookalikes import distinct_codes
from clew.problems.edge.model.puzzle import GREY, SIDES, opposite

NOT_GREY = -1
# With more colours than this, a table over pairs of them is mostly empty and misses the CPU's caches.
MOST_COLOURS_FOR_PAIRS = 48
# With two breaks a cell, every list holds every tile.
MOST_ENTRIES_FOR_PAIRS = 2**20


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
    tables: tuple[int, ...]  # the first list of the table for no break, and for each more that the cell may have
    list_count: int
    joins: int  # with pins and with earlier cells


class Candidates:
    """All lists, end to end. List `i` is `codes[starts[i]:starts[i + 1]]`: fewest breaks first, then by `ranking`.

    A step's list is its table plus `a + colours * b`, where `a` and `b` are the colours that its keyed neighbours
    show it. The rim and the pins are known from the start, so the lists already allow for them. `faults` has a
    bit for each side on which an entry doesn't match a pin or a keyed neighbour.
    """

    def __init__(self, rules: Rules) -> None:
        puzzle, cells = rules.puzzle, rules.cells
        self.rules, self.puzzle, self.per_cell = rules, puzzle, rules.per_cell
        self.sides = renumbered_sides(puzzle)
        self.colours = int(self.sides.max()) + 1
        self.pins_alone = Board.with_pins_and(puzzle, {})
        self.budget = np.array(rules.budgets[len(puzzle.pins) :])  # by depth
        self._pinned = {pin.cell: pin.code for pin in puzzle.pins}
        ranking = distinct_codes(puzzle, rules.ranking) if rules.twins_as_one else rules.ranking
        self._loose = np.array(ranking)[~np.isin(piece_of(np.array(ranking)), [pin.piece for pin in puzzle.pins])]
        self._tables: dict[tuple[Any, ...], int] = {}
        self._parts = [(np.zeros(0, np.uint16), np.zeros(0, np.uint8), np.zeros(1, np.int64))]
        self._list_count = 0
        depths = {cell: depth for depth, cell in enumerate(cells)}
        self.steps = [self._step(cell, depths) for cell in cells]
        self.codes, self.faults, lengths = map(np.concatenate, zip(*self._parts, strict=True))
        self.starts = np.cumsum(lengths).astype(np.uint32)
        self._parts.clear()
        # By depth: the joins between placed tiles, which is the score plus the breaks.
        self.joins = np.cumsum([self.pins_alone.score + self.pins_alone.breaks, *(step.joins for step in self.steps)])

    @property
    def allows_breaks(self) -> bool:
        return bool(self.budget[-1] > 0)

    def board(self, path: Sequence[int]) -> Board:
        """The board after choosing these positions in `codes`."""
        chosen = {step.cell: self.codes[option] for step, option in zip(self.steps, path, strict=False)}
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
        touches.sort(key=lambda touch: -touch.depth)
        joins = len(touches) + sum(colour > GREY for colour in wanted)
        most_breaks = min(self.per_cell, self.budget[depths[cell] + 1], joins)
        too_long = most_breaks > 1 and self.colours**2 * len(self._loose) > MOST_ENTRIES_FOR_PAIRS
        key_size = 1 if self.colours > MOST_COLOURS_FOR_PAIRS or too_long else 2
        keyed, tested = tuple(touches[:key_size]), tuple(touches[key_size:])
        key_sides = tuple(touch.side for touch in keyed)
        tables = tuple(self._table(tuple(wanted), key_sides, breaks) for breaks in range(most_breaks + 1))
        return Step(cell, keyed, tested, tables, self.colours ** len(keyed), joins)

    def _table(self, wanted: tuple[int, ...], key_sides: tuple[int, ...], breaks: int) -> int:
        """The first list of the table for cells like this one."""
        if (wanted, key_sides, breaks) not in self._tables:
            self._tables[wanted, key_sides, breaks] = self._list_count
            self._list_count += self.colours ** len(key_sides)
            self._parts.append(self._lists(wanted, key_sides, breaks))
        return self._tables[wanted, key_sides, breaks]

    def _lists(self, wanted: tuple[int, ...], key_sides: tuple[int, ...], breaks: int) -> tuple[Any, Any, Any]:
        """One table's codes, their faults, and the length of each list."""
        sides, fixed = self.sides[self._loose], np.array(wanted)
        pin_faults = ((fixed > GREY) & (sides != fixed)) @ (1 << np.arange(4))
        fits = ((sides == GREY) == (fixed == GREY)).all(axis=1) & (np.bitwise_count(pin_faults) <= breaks)
        # Each tile goes in the list of its own colours, and once for each other colour on a side that may break.
        tile = np.flatnonzero(fits)
        key, faults = np.zeros_like(tile), pin_faults[tile]
        for place, side in enumerate(key_sides):
            may_break = np.flatnonzero(np.bitwise_count(faults) < breaks)
            entry, colour = np.nonzero(sides[tile[may_break], side, None] != np.arange(1, self.colours))
            entry, stride = may_break[entry], self.colours**place
            key = np.concatenate([key + stride * sides[tile, side].astype(int), key[entry] + stride * (colour + 1)])
            faults = np.concatenate([faults, faults[entry] | 1 << side])
            tile = np.concatenate([tile, tile[entry]])
        order = np.argsort((key * 4 + np.bitwise_count(faults)) * len(sides) + tile)
        lengths = np.bincount(key, minlength=self.colours ** len(key_sides))
        return self._loose[tile[order]].astype(np.uint16), faults[order].astype(np.uint8), lengths
