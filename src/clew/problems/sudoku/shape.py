"""The geometry of a grid: its boxes, and the units in which no digit may repeat."""

import math
import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from clew.errors import InputError

LARGEST_SIDE = 25
SIDES = tuple(side for side in range(4, LARGEST_SIDE + 1) if any(side % part == 0 for part in range(2, side)))
SIDE_OF_CELLS = {side * side: side for side in SIDES}
UNIT_KINDS = ("row", "column", "box")

Box = str | tuple[int, int] | None


@dataclass(frozen=True)
class Shape:
    """Cells are numbered in reading order. Units are the rows, then the columns, then the boxes."""

    box_height: int
    box_width: int

    @property
    def side(self) -> int:
        return self.box_height * self.box_width

    @property
    def cells(self) -> int:
        return self.side**2

    @property
    def all_digits(self) -> int:
        """A set of digits is a mask, in which bit 0 stands for the digit 1."""
        return (1 << self.side) - 1

    @cached_property
    def bands(self) -> tuple[Any, Any]:
        """The cells by [band, line, box, place], first for bands of rows and then for stacks of columns."""
        height, width = self.box_height, self.box_width
        grid = np.arange(self.cells).reshape(self.side, self.side)
        return grid.reshape(width, height, height, width), grid.T.reshape(height, width, width, height)

    @cached_property
    def units(self) -> Any:
        """The cells of each unit."""
        rows, columns = self.bands
        return _frozen(np.concatenate([units.reshape(self.side, -1) for units in (rows, columns, rows.swapaxes(1, 2))]))

    @cached_property
    def homes(self) -> Any:
        """The three units of each cell."""
        return _frozen(np.argsort(self.units.ravel(), kind="stable").reshape(self.cells, 3) // self.side)

    def cell_name(self, cell: int) -> str:
        return f"r{cell // self.side + 1}c{cell % self.side + 1}"

    def unit_name(self, unit: int) -> str:
        return f"{UNIT_KINDS[unit // self.side]} {unit % self.side + 1}"


def _frozen(table: Any) -> Any:
    table = np.ascontiguousarray(table, np.int16)
    table.flags.writeable = False
    return table


def checked_box(box: Box) -> tuple[int, int] | None:
    """A box's rows and columns, from "2x3" or (2, 3)."""
    if box is None:
        return None
    found = re.fullmatch(r"(\d\d?)x(\d\d?)", box.lower()) if isinstance(box, str) else None
    sides: Any = tuple(map(int, found.groups())) if found else box
    if not (
        isinstance(sides, tuple | list) and len(sides) == 2 and all(type(side) is int and side > 1 for side in sides)
    ):
        raise InputError(f"a box is its rows and columns, each 2 or more, as in 2x3; not {box!r}")
    if sides[0] * sides[1] > LARGEST_SIDE:
        raise InputError(f"boxes of {sides[0]}x{sides[1]} make a grid above the limit of {LARGEST_SIDE}x{LARGEST_SIDE}")
    return sides[0], sides[1]


def shape_of(side: int, box: Box = None) -> Shape:
    """Unless `box` says otherwise, boxes are as square as can be, and wider than tall."""
    if side not in SIDES:
        raise InputError(f"a grid's side is one of {', '.join(map(str, SIDES))}, not {side!r}")
    usual = max(divisor for divisor in range(2, math.isqrt(side) + 1) if side % divisor == 0)
    height, width = checked_box(box) or (usual, side // usual)
    if height * width != side:
        raise InputError(f"boxes of {height}x{width} don't fit a {side}x{side} grid")
    return _shared(height, width)


_shared = cache(Shape)  # so that a shape's tables are made once
