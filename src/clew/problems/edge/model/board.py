"""A board, the one scorer, and the check of a board against its puzzle. No solver shares this code."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from clew.errors import InputError
from clew.problems.edge.model.codes import ROTATIONS, code_count, codes_of, piece_of, rotation_of
from clew.problems.edge.model.puzzle import (
    DOWN,
    GREY,
    LEFT,
    RIGHT,
    SIDES,
    UP,
    Frame,
    Pin,
    Puzzle,
    Tile,
    checked_tile,
    tile_of,
    turned,
)

EMPTY = -1


@dataclass(frozen=True)
class Board(Frame):
    """An immutable arrangement of tiles on a grid, which may have empty cells and mismatches.

    Solvers and `read_board` return boards, and `Board.of` makes one from a puzzle. Each sequence that describes the
    cells goes row by row from the top left.

    Attributes:
        width: The number of columns.
        height: The number of rows.
        tiles: For each cell, the colours `(up, right, down, left)` of its tile as it lies, or `None` if it is empty.
        placements: For each cell, `4 * piece + rotation`, or -1 if it is empty. The whole attribute may be `None` for a
            board that was read without its puzzle.
        name: The name of the puzzle.
        pinned: The numbers of the cells that are pinned.
        labels: Each cell's piece number, if the board's source gave those without rotations. Otherwise `None`.
        motifs: The `motifs_order` parameter of the URL that the board came from, which chooses the viewer's artwork.
    """

    tiles: tuple[Tile | None, ...]
    placements: tuple[int, ...] | None = None
    name: str = "puzzle"
    pinned: tuple[int, ...] = ()
    labels: tuple[int, ...] | None = None
    motifs: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for cells in (self.tiles, self.placements, self.labels):
            if cells is not None and len(cells) != self.cells:
                raise InputError(f"a {self.size} board has {self.cells} cells, but there are {len(cells)}")
        tiles = (None if tile is None else checked_tile(tile, f"cell {cell}") for cell, tile in enumerate(self.tiles))
        object.__setattr__(self, "tiles", tuple(tiles))
        for cell in self.pinned:
            if not 0 <= cell < self.cells:
                raise InputError(f"a pin is off the board: a {self.size} board has no cell {cell}")

    @classmethod
    def of(cls, puzzle: Puzzle, placements: Sequence[int]) -> "Board":
        """Make a board from a puzzle's pieces.

        `placements` has an entry for each cell, which is `4 * piece + rotation`, or -1 to leave the cell empty.
        """
        codes = tuple(int(code) for code in placements)
        for cell, code in enumerate(codes):
            if not EMPTY <= code < code_count(puzzle.cells):
                raise InputError(f"cell {cell} holds {code}, which is neither -1 nor 4 * piece + rotation")
        tiles = tuple(None if code == EMPTY else tile_of(puzzle, code) for code in codes)
        pinned = tuple(sorted(pin.cell for pin in puzzle.pins))
        return cls(puzzle.width, puzzle.height, tiles, codes, puzzle.name, pinned)

    @classmethod
    def with_pins_and(cls, puzzle: Puzzle, placements: Mapping[int, int]) -> "Board":
        """Make a board with the puzzle's pins and `placements`, a dict from cells to `4 * piece + rotation`."""
        codes = {pin.cell: pin.code for pin in puzzle.pins} | dict(placements)
        return cls.of(puzzle, [codes.get(cell, EMPTY) for cell in range(puzzle.cells)])

    @property
    def pieces(self) -> tuple[int, ...] | None:
        """Each cell's piece number, with -1 for an empty cell, or `None` if the numbers are unknown.

        The numbers are those that the board's source gave, and may not have been checked against a puzzle.
        """
        return self.labels if self.placements is None else tuple(piece_of(code) for code in self.placements)

    def joins(self) -> Iterator[tuple[int, int, bool]]:
        """Yield `(cell, side, matches)` for each pair of touching tiles.

        `side` is 1 for the cell's right side, or 2 for its lower side. `matches` is whether the two colours are equal
        and not grey.
        """
        for cell, tile in enumerate(self.tiles):
            for side, facing in ((RIGHT, LEFT), (DOWN, UP)):
                across = self.neighbour(cell, side)
                if tile and across is not None and (other := self.tiles[across]):
                    yield cell, side, tile[side] == other[facing] != GREY

    @cached_property
    def score(self) -> int:
        """The number of joins that match, meaning that the two touching sides are equal and not grey."""
        return sum(matches for _, _, matches in self.joins())

    @cached_property
    def breaks(self) -> int:
        """The number of joins between two placed tiles that don't match. An empty cell causes no break."""
        return sum(not matches for _, _, matches in self.joins())

    @property
    def placed(self) -> int:
        """The number of tiles on the board."""
        return sum(tile is not None for tile in self.tiles)

    @property
    def is_perfect(self) -> bool:
        """Whether the board is full and every join matches."""
        return self.score == self.max_score

    def faults(self, puzzle: Puzzle | None = None) -> list[str]:
        """Return a message for each thing that makes the board illegal, or an empty list if it is legal.

        Grey must face the rim, and only the rim. Given the `puzzle`, this also checks that each tile is a different
        piece of it, and that the pins are in place. A break is not a fault.
        """
        found = [
            f"at {self.place(cell)}, grey does not face the rim and only the rim"
            for cell, tile in enumerate(self.tiles)
            if tile and any((tile[side] == GREY) != (self.neighbour(cell, side) is None) for side in SIDES)
        ]
        if puzzle is None:
            return found
        try:
            if not self._has_true_placements(puzzle):
                self.identified(puzzle)
        except InputError as error:
            return [*found, str(error)]
        moved = [pin for pin in puzzle.pins if self.tiles[pin.cell] != puzzle.pinned_tile(pin)]
        return found + [f"piece {pin.piece} is not on its pin at {self.place(pin.cell)}" for pin in moved]

    def _has_true_placements(self, puzzle: Puzzle) -> bool:
        """Whether the board's own numbers already name a different piece for each tile."""
        pairs = list(zip(self.tiles, self.placements or [EMPTY] * self.cells, strict=True))
        named = [piece_of(code) for tile, code in pairs if tile]
        if (
            self.size != puzzle.size
            or len(set(named)) < len(named)
            or not all(0 <= piece < self.cells for piece in named)
        ):
            return False
        return all(tile == tile_of(puzzle, code) for tile, code in pairs if tile)

    def identified(self, puzzle: Puzzle) -> "Board":
        """Return a copy whose `placements` match each tile to a different piece of the puzzle, by its colours.

        Any piece numbers that the board already has are used only to choose among identical pieces.

        Raises:
            InputError: If the sizes differ, or a tile is not in the puzzle or is used too often.
        """
        if (self.width, self.height) != (puzzle.width, puzzle.height):
            raise InputError(f"the board is {self.size}, but the puzzle is {puzzle.size}")
        ways: dict[Tile, list[int]] = defaultdict(list)
        for code in range(code_count(puzzle.cells)):
            ways[tile_of(puzzle, code)].append(code)
        wishes = [(pin.cell, pin.code) for pin in puzzle.pins]
        wishes += enumerate(self.placements or ())
        wishes += [(cell, code) for cell, piece in enumerate(self.labels or ()) for code in codes_of(piece)]
        wishes += [(cell, code) for cell, tile in enumerate(self.tiles) if tile for code in ways[tile]]
        placements, used = [EMPTY] * self.cells, set()
        for cell, code in wishes:
            free = placements[cell] == EMPTY and piece_of(code) not in used and 0 <= code < code_count(puzzle.cells)
            if free and self.tiles[cell] == tile_of(puzzle, code):
                placements[cell] = code
                used.add(piece_of(code))
        for cell, tile in enumerate(self.tiles):
            if tile and placements[cell] == EMPTY:
                why = "is used more often than the puzzle has it" if ways[tile] else "is no piece of the puzzle"
                raise InputError(f"the tile {tile} at {self.place(cell)} {why}")
        pinned = {pin.cell for pin in puzzle.pins if self.tiles[pin.cell] == puzzle.pinned_tile(pin)}
        return replace(self, placements=tuple(placements), pinned=tuple(sorted({*pinned, *self.pinned})), labels=None)

    def as_puzzle(self) -> Puzzle:
        """Return a `Puzzle` whose pieces are the tiles of this board, with its pinned cells as pins.

        The pieces keep their numbers if the board has a complete set of them. Otherwise they are numbered by cell.

        Raises:
            InputError: If the board has an empty cell.
        """
        if self.placed < self.cells:
            raise InputError(f"only a full board can be a piece set, and {self.cells - self.placed} cells are empty")
        numbered = sorted(self.pieces or ()) == list(range(self.cells))
        pieces = self.pieces if numbered and self.pieces else range(self.cells)
        turns = [rotation_of(code) for code in self.placements] if numbered and self.placements else [0] * self.cells
        listed = {pieces[cell]: turned(tile, -turns[cell] % ROTATIONS) for cell, tile in enumerate(self.tiles) if tile}
        pins = tuple(Pin(cell, pieces[cell], turns[cell]) for cell in self.pinned)
        return Puzzle(self.width, self.height, tuple(listed[piece] for piece in range(self.cells)), pins, self.name)

    def __repr__(self) -> str:
        return f"<Board {self._caption()}>"

    def _repr_html_(self) -> str:
        from clew.problems.edge.drawing.svg import board_svg  # which imports this module
        from clew.view import cards

        key = ". Red bars are breaks" * bool(self.breaks) + ". Black dots are pins" * bool(self.pinned)
        return cards.image(board_svg(self), self._caption() + key)

    def _caption(self) -> str:
        return f"{self.name!r}: {self.size}, {self.placed} placed, score {self.score} of {self.max_score}"
