"""A puzzle or a solution, and the symbols that it is written in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clew.problems.sudoku.shape import Shape
from clew.protocols import Shared
from clew.text import counted

Symbols = tuple[str, ...]

FROM_ZERO = tuple("0123456789ABCDEFGHIJKLMNOP")
LETTERS = tuple("ABCDEFGHIJKLMNOPQRSTUVWXY")
BLANK, NO_CANDIDATE = ".", "∅"


def usual_symbols(side: int) -> Symbols:
    return FROM_ZERO[1 : side + 1] if side <= 16 else LETTERS[:side]


def separator(symbols: Symbols) -> str:
    return " " if len(symbols[-1]) > 1 else ""


@dataclass(frozen=True, repr=False)
class Grid(Shared):
    """An immutable sudoku grid, which is either a puzzle or a solution. Make one with `as_grid`.

    `str(grid)` gives the grid as one line of text. `grid.tolist()` and `np.array(grid)` give its rows.

    Attributes:
        shape: The grid's geometry, with the attributes `box_height` and `box_width`.
        cells: The digit in each cell, row by row. Digits count from 1, and 0 is a blank.
        symbols: The text that stands for each digit, starting with digit 1. It is ignored when grids are compared.
        marks: If the puzzle has pencil marks, each cell's candidates as a bit mask, in which bit 0 stands for the digit
            1. Otherwise `None`.
    """

    shape: Shape
    cells: tuple[int, ...]
    symbols: Symbols = field(default=(), compare=False)
    marks: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "symbols", self.symbols or usual_symbols(self.shape.side))

    @classmethod
    def of_candidates(cls, shape: Shape, masks: Sequence[int], symbols: Symbols = ()) -> "Grid":
        has_marks = any(mask.bit_count() != 1 and mask != shape.all_digits for mask in set(masks))
        digits = tuple(0 if mask & mask - 1 else mask.bit_length() for mask in masks)
        return cls(shape, digits, symbols, tuple(masks) if has_marks else None)

    @property
    def side(self) -> int:
        """The number of cells in a row, such as 9."""
        return self.shape.side

    @property
    def blanks(self) -> int:
        """The number of blank cells."""
        return self.cells.count(0)

    @property
    def candidates(self) -> tuple[int, ...]:
        """Each cell's possible digits as a bit mask, from its own digit or pencil marks, before any deduction."""
        return self.marks or tuple(1 << digit - 1 if digit else self.shape.all_digits for digit in self.cells)

    @property
    def texts(self) -> list[str]:
        """The text of each cell, which is its symbol, its pencil marks, or "." for a blank."""
        if self.marks:
            return [
                "".join(symbol for i, symbol in enumerate(self.symbols) if mask >> i & 1) or NO_CANDIDATE
                for mask in self.marks
            ]
        return [self.symbols[digit - 1] if digit else BLANK for digit in self.cells]

    def filled(self, cells: Sequence[int] | Any) -> "Grid":
        """Return a grid with the same shape and symbols that holds `cells`, a flat sequence of digits."""
        return Grid(self.shape, tuple(np.asarray(cells).tolist()), self.symbols)

    def clash(self) -> str | None:
        """Describe the first two givens that break a rule, or a cell with no candidate. Return `None` if there is none.

        An example is "r1c1 and r1c2 both hold 1 in row 1". A puzzle with no clash may still have no solution.
        """
        if self.marks and 0 in self.marks:
            return f"{self.shape.cell_name(self.marks.index(0))} has no candidate left"
        for unit, cells in enumerate(self.shape.units.tolist()):
            seen: dict[int, int] = {}
            for cell in cells:
                if (digit := self.cells[cell]) and (first := seen.setdefault(digit, cell)) != cell:
                    names = f"{self.shape.cell_name(first)} and {self.shape.cell_name(cell)}"
                    return f"{names} both hold {self.symbols[digit - 1]} in {self.shape.unit_name(unit)}"
        return None

    def tolist(self) -> list[list[int]]:
        """Return the rows as lists of digits, with 0 for a blank."""
        return [list(self.cells[start : start + self.side]) for start in range(0, len(self.cells), self.side)]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self.tolist(), dtype)

    def __str__(self) -> str:
        return (" " if self.marks else separator(self.symbols)).join(self.texts)

    def __repr__(self) -> str:
        return f"Grid({str(self)!r})"

    def _repr_html_(self) -> str:
        from clew.problems.sudoku.drawing.picture import grid_svg  # which imports this module
        from clew.view import cards

        return cards.image(grid_svg(self), f"{self.side}x{self.side} sudoku, {counted(self.blanks, 'blank')}")
