"""The board as a user's function sees it, and the calls of those functions.

All of this is compiled with exact ints, and tests each argument before the search's own code has it.
So nothing that a user gives can wrap around or stray outside an array.
"""

import inspect
from collections.abc import Sized
from functools import partial
from operator import index
from typing import Any, Protocol

import numpy as np

from clew.problems.edge.model.board import EMPTY
from clew.problems.edge.model.codes import ROTATIONS, code_count
from clew.problems.edge.model.puzzle import GREY, SIDES, Puzzle, tile_of

_FACES_USERS = True

MOST_ESTIMATE = 10_000
UNKNOWN = -1  # the colour that an empty cell shows


class Viewable(Protocol):
    """What a search answers for its view, which has tested the arguments."""

    width: int
    height: int
    breaks: int
    beside: Any  # from `tables_for_view`

    @property
    def counts(self) -> Sized:
        """Anything with one item for each colour."""

    def tiles_laid(self) -> int: ...
    def colour_of(self, piece: int, rotation: int, side: int) -> int: ...
    def is_loose(self, piece: int) -> bool: ...
    def code_in(self, cell: int) -> int: ...
    def facing(self, cell: int, side: int) -> int: ...
    def supply_of(self, colour: int) -> int: ...
    def demand_for(self, colour: int) -> int: ...


def tables_for_view(puzzle: Puzzle) -> tuple[Any, Any]:
    """The four colours that each code shows, and the four cells beside each cell.

    Beyond the rim lies one more cell, which holds one more code, all grey.
    """
    shows = np.array([*(tile_of(puzzle, code) for code in range(code_count(puzzle.cells))), [GREY] * 4], np.int16)
    across = [puzzle.neighbour(cell, side) for cell in range(puzzle.cells) for side in SIDES]
    beside = np.array([puzzle.cells if other is None else other for other in across], np.int16)
    shows.flags.writeable = beside.flags.writeable = False
    return shows.ravel(), beside


def first_counts(search: Viewable, puzzle: Puzzle, colours: int) -> tuple[Any, Any]:
    """The supply of each colour and the demand for it, counted afresh."""
    pieces = set(range(puzzle.cells)) - {search.code_in(cell) // ROTATIONS for cell in range(puzzle.cells)}
    empty = [cell for cell in range(puzzle.cells) if search.code_in(cell) == EMPTY]
    loose = [colour for piece in pieces for colour in puzzle.tiles[piece]]
    wanted = [colour for cell in empty for side in SIDES if (colour := search.facing(cell, side)) != UNKNOWN]
    return np.bincount(loose, minlength=colours), np.bincount(wanted, minlength=colours)


class BoardView:
    """Read-only, and in the puzzle's own colour numbers. docs/reference/edge-variants.md describes each member."""

    __slots__ = ("_search",)

    def __init__(self, search: Viewable) -> None:
        """It holds nothing else, since compiled code has the search in registers."""
        self._search = search

    @property
    def width(self) -> int:
        return int(self._search.width)

    @property
    def height(self) -> int:
        return int(self._search.height)

    @property
    def colours(self) -> int:
        """The highest colour number. Grey is 0."""
        return len(self._search.counts) - 1

    @property
    def placed(self) -> int:
        """Tiles on the board, pins included."""
        return int(self._search.tiles_laid())

    @property
    def breaks(self) -> int:
        """Joins between placed tiles that don't match."""
        return int(self._search.breaks)

    def colour(self, piece: int, rotation: int, side: int) -> int:
        """On this side (0 up, 1 right, 2 down, 3 left) of the piece, after so many clockwise quarter turns."""
        piece, rotation = self._one_of_all("piece", piece), _below(ROTATIONS, "rotation", rotation)
        return int(self._search.colour_of(piece, rotation, _below(4, "side", side)))

    def is_free(self, piece: int) -> bool:
        return bool(self._search.is_loose(self._one_of_all("piece", piece)))

    def wanted(self, cell: int, side: int) -> int:
        """The colour that the neighbour on this side shows the cell: 0 at the rim, and -1 if it is empty."""
        return int(self._search.facing(self._one_of_all("cell", cell), _below(4, "side", side)))

    def supply(self, colour: int) -> int:
        """Sides of this colour on free pieces."""
        return int(self._search.supply_of(_below(len(self._search.counts), "colour", colour)))

    def demand(self, colour: int) -> int:
        """Sides of empty cells that wait for this colour."""
        return int(self._search.demand_for(_below(len(self._search.counts), "colour", colour)))

    def piece_at(self, cell: int) -> int:
        """-1 if the cell is empty."""
        return int(self._search.code_in(self._one_of_all("cell", cell))) // ROTATIONS

    def rotation_at(self, cell: int) -> int:
        """-1 if the cell is empty."""
        code = int(self._search.code_in(self._one_of_all("cell", cell)))
        return EMPTY if code == EMPTY else code % ROTATIONS

    def _one_of_all(self, what: str, given: int) -> int:
        """There are as many pieces as cells."""
        return _below(len(self._search.beside) // 4, what, given)


def _below(count: int, what: str, given: int) -> int:
    number = index(given)
    if not 0 <= number < count:
        raise IndexError(f"there is no {what} {number}; they go from 0 to {count - 1}")
    return number


def compilable(function: Any, arity: int) -> Any:
    """The compiler takes a closure that passes arguments by position, and not a `partial`."""
    if type(function) is not partial:
        return function
    inner, first = function.func, function.args
    call = inspect.signature(inner).bind(*first, *[None] * arity, **function.keywords)
    call.apply_defaults()
    last = call.args[len(first) + arity :]
    return function if call.kwargs else lambda *given: inner(*first, *given, *last)


def _is_number(value: Any) -> bool:
    """With the classes written out, the test is made when compiling."""
    return isinstance(value, (int, float, np.integer, np.floating, np.bool_))


def is_cut(rule: Any, name: str, board: BoardView, cell: int) -> bool:
    """A list or a generator would be true whatever it holds, and so cut every board."""
    answer = rule(board, int(cell))
    if not (answer is None or _is_number(answer)):
        kind = type(answer).__name__
        raise TypeError(f"the rule {name} must return True or False, not {kind!r}; is any(...) missing?")
    return bool(answer)


def judge(estimate: Any, name: str, board: BoardView) -> float:
    value = estimate(board)
    if not _is_number(value):
        raise TypeError(f"the estimate {name} must return a number, not {value!r}")
    if not -MOST_ESTIMATE <= value <= MOST_ESTIMATE:
        raise ValueError(f"the estimate {name} returned {value}; it is in breaks, within {MOST_ESTIMATE} of 0")
    return float(value)


def rank(order: Any, name: str, board: BoardView, cell: int, code: int, ranks: list[Any], first: int, end: int) -> int:
    """Put the tile's value among `ranks[first:end]`, which are in order, after its equals. Returns its place."""
    value = order(board, int(cell), int(code) // ROTATIONS, int(code) % ROTATIONS)
    if not _is_number(value):
        raise TypeError(f"the value order {name} must return a number, not {value!r}")
    if value != value:
        raise ValueError(f"the value order {name} returned NaN")
    place = end
    while place > first and value < ranks[place - 1]:
        ranks[place] = ranks[place - 1]
        place -= 1
    ranks[place] = value
    return place
