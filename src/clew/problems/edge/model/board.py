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
    """`tiles` has each cell's colours as they lie, or None.

    `placements` has `4 * piece + rotation` for each cell, or -1. Without a puzzle it may be unknown, and a file
    may give only `labels`, the pieces' numbers. `pinned` lists cells. `motifs` is a URL's `motifs_order`.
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
        """The board with `4 * piece + rotation` of this puzzle in each cell, or -1 for none."""
        codes = tuple(int(code) for code in placements)
        for cell, code in enumerate(codes):
            if not EMPTY <= code < code_count(puzzle.cells):
                raise InputError(f"cell {cell} holds {code}, which is neither -1 nor 4 * piece + rotation")
        tiles = tuple(None if code == EMPTY else tile_of(puzzle, code) for code in codes)
        pinned = tuple(sorted(pin.cell for pin in puzzle.pins))
        return cls(puzzle.width, puzzle.height, tiles, codes, puzzle.name, pinned)

    @classmethod
    def with_pins_and(cls, puzzle: Puzzle, placements: Mapping[int, int]) -> "Board":
        """The board with the puzzle's pins, and these placements by cell."""
        codes = {pin.cell: pin.code for pin in puzzle.pins} | dict(placements)
        return cls.of(puzzle, [codes.get(cell, EMPTY) for cell in range(puzzle.cells)])

    @property
    def pieces(self) -> tuple[int, ...] | None:
        """Each cell's piece number or -1, as far as the board's source can be believed."""
        return self.labels if self.placements is None else tuple(piece_of(code) for code in self.placements)

    def joins(self) -> Iterator[tuple[int, int, bool]]:
        """Each pair of touching tiles: a cell, its right or lower side, and whether they match."""
        for cell, tile in enumerate(self.tiles):
            for side, facing in ((RIGHT, LEFT), (DOWN, UP)):
                across = self.neighbour(cell, side)
                if tile and across is not None and (other := self.tiles[across]):
                    yield cell, side, tile[side] == other[facing] != GREY

    @cached_property
    def score(self) -> int:
        """Touching sides that are equal and not grey."""
        return sum(matches for _, _, matches in self.joins())

    @cached_property
    def breaks(self) -> int:
        """Joins between two placed tiles that don't match. An empty cell is no break."""
        return sum(not matches for _, _, matches in self.joins())

    @property
    def placed(self) -> int:
        return sum(tile is not None for tile in self.tiles)

    @property
    def is_perfect(self) -> bool:
        return self.score == self.max_score

    def faults(self, puzzle: Puzzle | None = None) -> list[str]:
        """What makes the board illegal: misplaced grey and, given the puzzle, wrong pieces or moved pins."""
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
        """This board with each tile matched to a piece of its own. The old numbers only tell look-alikes apart."""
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
        """The tiles of a full board as a piece set, keeping their numbers if it has a full set of those."""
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

        return cards.image(board_svg(self), self._caption())

    def _caption(self) -> str:
        return f"{self.name!r}: {self.size}, {self.placed} placed, score {self.score} of {self.max_score}"
