"""An edge-matching puzzle: a frame, its tiles and its pins."""

import operator
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from clew.errors import InputError
from clew.problems.edge.model.codes import ROTATIONS, code_of, piece_of, rotation_of

UP, RIGHT, DOWN, LEFT = SIDES = range(4)
GREY = 0
MAX_SIDE = 64
MAX_COLOUR = 255

Tile = tuple[int, int, int, int]


def turned(tile: Tile, rotation: int) -> Tile:
    """The tile after this many clockwise quarter turns."""
    return tile[-rotation], tile[1 - rotation], tile[2 - rotation], tile[3 - rotation]


def opposite(side: int) -> int:
    return (side + 2) % 4


def whole(value: Any, what: str) -> int:
    is_digits = isinstance(value, str) and re.fullmatch("-?[0-9]{1,18}", value)
    if is_digits or (isinstance(value, float) and value.is_integer()):
        return int(value)
    if not isinstance(value, bool):
        with suppress(TypeError):  # an array has `__index__` too
            return operator.index(value)
    raise InputError(f"{what} must be a whole number, not {repr(value)[:40]}")


def checked_tile(sides: Any, what: str) -> Tile:
    if isinstance(sides, str | dict) or not hasattr(sides, "__len__") or len(sides) != 4:
        raise InputError(f"{what} must be four colours (up, right, down, left), not {repr(sides)[:40]}")
    up, right, down, left = colours = [whole(colour, f"a colour of {what}") for colour in sides]
    for colour in colours:
        if not 0 <= colour <= MAX_COLOUR:
            raise InputError(f"{what} has colour {colour}; colours go from 0 (grey) to {MAX_COLOUR}")
    return up, right, down, left


@dataclass(frozen=True)
class Frame:
    """A grid of cells, numbered row by row from the top left."""

    width: int
    height: int

    def __post_init__(self) -> None:
        for name in ("width", "height"):
            object.__setattr__(self, name, whole(getattr(self, name), f"the {name}"))
        if not (1 <= self.width <= MAX_SIDE and 1 <= self.height <= MAX_SIDE and self.cells > 1):
            raise InputError(f"a {self.size} board is outside the limits of 1x2 to {MAX_SIDE}x{MAX_SIDE}")

    @property
    def cells(self) -> int:
        """The number of cells, `width * height`."""
        return self.width * self.height

    @property
    def size(self) -> str:
        return f"{self.width}x{self.height}"

    @property
    def max_score(self) -> int:
        """The score of a perfect board, which is the number of joins between cells."""
        return 2 * self.cells - self.width - self.height

    def neighbour(self, cell: int, side: int) -> int | None:
        """The cell across this side, or None at the rim."""
        row, column = divmod(cell, self.width)
        at_rim = (row == 0, column == self.width - 1, row == self.height - 1, column == 0)[side]
        return None if at_rim else cell + (-self.width, 1, self.width, -1)[side]

    def is_border(self, cell: int) -> bool:
        return any(self.neighbour(cell, side) is None for side in SIDES)

    def place(self, cell: int) -> str:
        row, column = divmod(cell, self.width)
        return f"cell {cell} (row {row + 1}, column {column + 1})"


class Pin(NamedTuple):
    """A piece that is fixed to a cell before the search starts, also called a hint or a clue.

    Attributes:
        cell: The cell, counted from 0, row by row from the top left.
        piece: The piece's index in `Puzzle.tiles`, counted from 0.
        rotation: The number of clockwise quarter turns, from 0 to 3.
    """

    cell: int
    piece: int
    rotation: int

    @property
    def code(self) -> int:
        """The placement as one number, `4 * piece + rotation`, as in `Board.placements`."""
        return code_of(self.piece, self.rotation)


class PinError(InputError):
    """Lets a reader add the line that the pin came from."""

    def __init__(self, message: str, index: int = 0) -> None:
        super().__init__(message)
        self.index = index


@dataclass(frozen=True)
class Puzzle(Frame):
    """An edge-matching puzzle: the size of the grid, the pieces, and any pins. It is immutable.

    Attributes:
        width: The number of columns, up to 64.
        height: The number of rows, up to 64.
        tiles: The pieces, as many as there are cells, each as its colours `(up, right, down, left)`. Colours go from 0
            to 255. Colour 0 is grey, which must face the rim, and only the rim.
        pins: A `Pin` for each piece that is fixed in place.
        name: The puzzle's name, which its boards carry too.
    """

    tiles: tuple[Tile, ...]
    pins: tuple[Pin, ...] = ()
    name: str = "puzzle"

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.tiles) != self.cells:
            raise InputError(f"a {self.size} board needs {self.cells} pieces, but there are {len(self.tiles)}")
        tiles = tuple(checked_tile(tile, f"piece {piece}") for piece, tile in enumerate(self.tiles))
        pins = tuple(Pin(*(whole(part, "each part of a pin") for part in pin)) for pin in self.pins)
        object.__setattr__(self, "tiles", tiles)
        object.__setattr__(self, "pins", pins)
        by_cell: dict[int, Pin] = {}
        by_piece: dict[int, Pin] = {}
        for index, pin in enumerate(pins):
            if fault := self._pin_fault(pin, by_cell.get(pin.cell), by_piece.get(pin.piece)):
                raise PinError(fault, index)
            by_cell[pin.cell] = by_piece[pin.piece] = pin

    def _pin_fault(self, pin: Pin, same_cell: Pin | None, same_piece: Pin | None) -> str | None:
        if not 0 <= pin.cell < self.cells:
            return f"a pin is off the board: cell {pin.cell}, where a {self.size} board has 0 to {self.cells - 1}"
        place = self.place(pin.cell)
        if not 0 <= pin.piece < self.cells:
            return f"the pin at {place} names piece {pin.piece}, but pieces go from 0 to {self.cells - 1}"
        if not 0 <= pin.rotation < ROTATIONS:
            return f"the pin at {place} has rotation {pin.rotation}, but rotations go from 0 to 3"
        if same_cell:
            return f"two pins are on one cell: {place} has pieces {same_cell.piece} and {pin.piece}"
        if same_piece:
            return f"two pins use one piece: piece {pin.piece} is at {self.place(same_piece.cell)} and at {place}"
        tile = self.pinned_tile(pin)
        if any((tile[side] == GREY) != (self.neighbour(pin.cell, side) is None) for side in SIDES):
            return f"the pin at {place} lies as {tile}, but grey (0) must face the rim and only the rim"
        return None

    def pinned_tile(self, pin: Pin) -> Tile:
        """Return the colours `(up, right, down, left)` of the pin's piece, turned by the pin's rotation."""
        return turned(self.tiles[pin.piece], pin.rotation)

    def with_pins(self, pins: Iterable[tuple[int, int, int]]) -> "Puzzle":
        """Return a copy of the puzzle with these pins in place of its own. Each is `(cell, piece, rotation)`."""
        return replace(self, pins=tuple(Pin(*pin) for pin in pins))

    @property
    def loose_pieces(self) -> list[int]:
        """The numbers of the pieces that are not pinned, in ascending order."""
        return sorted(set(range(self.cells)) - {pin.piece for pin in self.pins})

    @property
    def colours(self) -> int:
        """The number of different colours on the pieces, not counting grey."""
        return len({colour for tile in self.tiles for colour in tile} - {GREY})

    def __repr__(self) -> str:
        return f"<Puzzle {self.name!r}: {self.size}, {self.colours} colours, {len(self.pins)} pins>"


def tile_of(puzzle: Puzzle, code: int) -> Tile:
    """The colours of the code's piece, as they lie in its rotation."""
    return turned(puzzle.tiles[piece_of(code)], rotation_of(code))
