"""Search that strikes out candidates at every node, until no rule strikes another."""

from functools import cache
from typing import Any

import numpy as np

from clew.native.primitives import bits
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.shape import Shape
from clew.problems.sudoku.textbook import Sudoku

RULES = ("naked singles", "hidden singles", "locked candidates")
NO_CELL = -1


class Propagation(Sudoku, bounds_check=False):
    """Each depth has its own copy of the candidates, so there is nothing to undo.

    `rules` is the last of RULES to use. The search branches on a cell with the fewest candidates.
    With `crowded`, a tie goes to the cell whose three units hold the most candidates.
    """

    def __init__(self, puzzle: Grid, rules: str = RULES[-1], crowded: bool = True) -> None:
        shape = puzzle.shape
        self.uses_hidden, self.uses_locked = (RULES.index(rules) >= level for level in (1, 2))
        self.crowded = crowded
        self.cells, self.all_digits, self.units = shape.cells, shape.all_digits, shape.units
        self.segments, self.line_mates, self.box_mates = _segments(shape)
        self.candidates = np.zeros((shape.cells + 1, shape.cells), np.int32)
        self.cell = np.full(shape.cells + 1, NO_CELL)
        self.in_segment = np.zeros(len(self.segments), np.int32)
        self.in_unit = np.zeros(len(self.units), np.int32)
        self.depth = 0
        self.changed = False
        super().__init__(puzzle)

    def load(self, puzzle: Grid) -> None:
        super().load(puzzle)
        self.candidates[0] = puzzle.candidates
        self.depth = 0

    def viable(self, depth: int) -> bool:
        self.cell[depth] = NO_CELL
        self.changed = True
        while self.changed:
            self.changed = False
            for unit in range(len(self.units)):
                if not self.singles(unit):
                    return False
            if self.uses_locked and not self.changed:
                self.locked_candidates()
        self.cell[depth] = self.tightest_cell()
        return True

    def complete(self, depth: int) -> bool:
        return bool(self.cell[depth] == NO_CELL)

    def options(self, depth: int) -> Any:
        return bits(int(self.candidates[depth, self.cell[depth]]) << 1)

    def choose(self, depth: int, digit: int) -> None:
        for cell in range(self.cells):
            self.candidates[depth + 1, cell] = self.candidates[depth, cell]
        self.candidates[depth + 1, self.cell[depth]] = 1 << digit - 1
        self.depth = depth + 1

    def undo(self, depth: int, digit: int) -> None:
        self.depth = depth

    def solution(self) -> Grid:
        masks = self.candidates[self.depth].tolist()
        return self.puzzle.filled([mask.bit_length() if mask.bit_count() == 1 else 0 for mask in masks])

    def keep(self, cell: int, digits: int) -> None:
        self.changed |= bool(self.candidates[self.depth, cell] & ~digits)
        self.candidates[self.depth, cell] &= digits

    def singles(self, unit: int) -> bool:
        """A settled digit leaves the unit's other cells, and a digit with one place takes it. False on a conflict."""
        settled = once = twice = 0
        for place in range(self.side):
            mask = self.candidates[self.depth, self.units[unit, place]]
            single = mask if mask & mask - 1 == 0 else 0
            if (mask == 0) | (single & settled != 0):
                return False
            settled |= single
            twice |= once & mask
            once |= mask
        if self.uses_hidden and once != self.all_digits:
            return False
        lonely = once & ~twice & ~settled if self.uses_hidden else 0
        if not lonely | (settled & twice):
            return True
        for place in range(self.side):
            cell = self.units[unit, place]
            mask = self.candidates[self.depth, cell]
            hidden = mask & lonely
            self.keep(cell, hidden & -hidden if hidden else ~settled if mask & mask - 1 else mask)
        return True

    def locked_candidates(self) -> None:
        """A digit that a box has only in one segment leaves the rest of that line, and the other way round."""
        for segment in range(len(self.segments)):
            digits = 0
            for place in range(self.segments.shape[1]):
                digits |= self.candidates[self.depth, self.segments[segment, place]]
            self.in_segment[segment] = digits
        for segment in range(len(self.segments)):
            in_line, in_box = self.among(self.line_mates, segment), self.among(self.box_mates, segment)
            locked = self.in_segment[segment] & (in_line ^ in_box)
            if locked:
                self.strike(self.line_mates, segment, locked)
                self.strike(self.box_mates, segment, locked)

    def among(self, mates: Any, segment: int) -> int:
        digits = 0
        for index in range(mates.shape[1]):
            digits |= self.in_segment[mates[segment, index]]
        return digits

    def strike(self, mates: Any, segment: int, digits: int) -> None:
        for index in range(mates.shape[1]):
            for place in range(self.segments.shape[1]):
                self.keep(self.segments[mates[segment, index], place], ~digits)

    def tightest_cell(self) -> int:
        for unit in range(len(self.units) if self.crowded else 0):
            total = 0
            for place in range(self.side):
                total += len(bits(self.candidates[self.depth, self.units[unit, place]]))
            self.in_unit[unit] = total
        tightest, fewest, most = NO_CELL, self.side + 1, 0
        for cell in range(self.cells):
            count = len(bits(self.candidates[self.depth, cell]))
            if 1 < count <= fewest:
                crowd = 0
                for kind in range(3):
                    crowd += self.in_unit[self.homes[cell, kind]]
                if count < fewest or crowd > most:
                    tightest, fewest, most = cell, count, crowd
        return tightest


@cache
def _segments(shape: Shape) -> list[Any]:
    """A segment is where a line crosses a box: its cells, the line's other segments, and the box's parallel ones.

    Short rows are padded by repeating their items, which does no harm to a union or to striking.
    """
    cells: list[Any] = []
    line_mates, box_mates = [], []
    for bands in shape.bands:
        for band in bands:
            numbers = len(cells) + np.arange(len(band) ** 2).reshape(len(band), -1)
            for line, box in np.ndindex(numbers.shape):
                cells.append(band[line, box])
                line_mates.append(np.delete(numbers[line], box))
                box_mates.append(np.delete(numbers[:, box], line))
    tables = []
    for rows in (cells, line_mates, box_mates):
        width = max(map(len, rows))
        tables.append(np.array([np.resize(row, width) for row in rows], np.int16))
        tables[-1].flags.writeable = False
    return tables
