"""Solvable puzzles in the manner of Eternity II."""

import hashlib
import math
import random
import re
from collections import Counter
from collections.abc import Iterable

from clew.errors import InputError
from clew.problems.edge.model.board import Board
from clew.problems.edge.model.codes import ROTATIONS, code_of
from clew.problems.edge.model.puzzle import (
    DOWN,
    GREY,
    MAX_COLOUR,
    RIGHT,
    SIDES,
    Frame,
    Pin,
    Puzzle,
    Tile,
    opposite,
    turned,
    whole,
)

Join = tuple[int, int]  # a cell, and its right or lower side

SWAPS_PER_CELL = 60
MOST_CELLS_IN_A_NAME = 8
NAME = re.compile(r"(clew_\d+x\d+_-?\d+)(_inner\d+)?(_rim\d+)?(_pins\d+|_at[\d-]+|_layout[\da-f]+)?")


def generate(
    width: int,
    height: int | None = None,
    *,
    seed: int = 0,
    inner_colours: int | None = None,
    rim_colours: int | None = None,
    pins: int | Iterable[int] = 0,
) -> tuple[Puzzle, Board]:
    """Generate a random puzzle by cutting up a perfect board, then shuffling and turning the pieces.

    As in Eternity II, the joins between border pieces have their own set of colours, and the colours within each set
    are equally common. No two pieces are alike, even when turned. By default the numbers of colours are chosen so that
    about one solution is expected.

    Args:
        width: The number of columns, at least 2.
        height: The number of rows, at least 2. By default the puzzle is square.
        seed: The seed of the random choices. The same arguments always give the same puzzle.
        inner_colours: The number of colours for the inner joins.
        rim_colours: The number of colours for the joins between border pieces.
        pins: The number of cells to pin at random, or a list of the cells to pin. It has no effect on the pieces.

    Returns:
        A pair of the `Puzzle` and the perfect `Board` that it was cut from.
    """
    height = width if height is None else height
    if min(width, height) < 2:
        raise InputError(f"a generated puzzle is at least 2x2, not {width}x{height}")
    frame = Frame(width, height)
    asked = _checked_pins(frame, pins)
    chance = random.Random(f"edge {seed}")
    laid = _distinct_tiles(frame, inner_colours, rim_colours, chance)
    pieces = chance.sample(range(frame.cells), frame.cells)
    rotations = [chance.randrange(ROTATIONS) for _ in pieces]
    tiles = {pieces[cell]: turned(tile, -rotations[cell] % ROTATIONS) for cell, tile in enumerate(laid)}
    pinned = sorted(chance.sample(range(frame.cells), asked)) if isinstance(asked, int) else asked
    puzzle = Puzzle(
        frame.width,
        frame.height,
        tuple(tiles[piece] for piece in range(frame.cells)),
        tuple(Pin(cell, pieces[cell], rotations[cell]) for cell in pinned),
        _name(frame, seed, inner_colours, rim_colours, asked),
    )
    return puzzle, Board.of(puzzle, [code_of(piece, turns) for piece, turns in zip(pieces, rotations, strict=True)])


def _checked_pins(frame: Frame, pins: int | Iterable[int]) -> int | list[int]:
    if isinstance(pins, str | dict) or not isinstance(pins, Iterable):
        count = int(pins) if isinstance(pins, bool) else whole(pins, "pins, if it is not a list of cells,")
        if not 0 <= count <= frame.cells:
            raise InputError(f"a {frame.size} puzzle takes 0 to {frame.cells} pins, not {pins}")
        return count
    cells: set[int] = set()
    for cell in (whole(entry, "each pinned cell") for entry in pins):
        if not 0 <= cell < frame.cells:
            raise InputError(f"a {frame.size} puzzle has the cells 0 to {frame.cells - 1}, so {cell} can't be pinned")
        if cell in cells:
            raise InputError(f"cell {cell} is pinned twice")
        cells.add(cell)
    return sorted(cells)


def _name(frame: Frame, seed: int, inner: int | None, rim: int | None, pins: int | list[int]) -> str:
    """It has every argument that is not at its default, so that different puzzles have different names."""
    name = f"clew_{frame.size}_{seed}" + f"_inner{inner}" * bool(inner) + f"_rim{rim}" * bool(rim)
    if isinstance(pins, int) or not pins:
        return name + f"_pins{pins}" * bool(pins)
    cells = "-".join(map(str, pins))
    is_short = len(pins) <= MOST_CELLS_IN_A_NAME
    return f"{name}_at{cells}" if is_short else f"{name}_layout{hashlib.sha256(cells.encode()).hexdigest()[:10]}"


def plain_name(name: str) -> str:
    """A generated puzzle's name with only its size and seed, as release 0.1.0 gave it. Any other is unchanged."""
    return found[1] if (found := NAME.fullmatch(name)) else name


def _distinct_tiles(frame: Frame, inner: int | None, rim: int | None, chance: random.Random) -> list[Tile]:
    rim_joins, inner_joins = _joins(frame)
    for kind, asked, joins in (("inner", inner, inner_joins), ("rim", rim, rim_joins)):
        if asked is not None and not min(1, len(joins)) <= asked <= len(joins):
            raise InputError(f"a {frame.size} puzzle takes {min(1, len(joins))} to {len(joins)} {kind} colours")
    usual_inner, usual_rim = _hardest_colour_counts(frame)
    for extra in range(1 if inner and rim else 8):  # small boards need more colours to keep tiles distinct
        rim_count = rim or min(usual_rim + (extra + 1) // 2, len(rim_joins))
        inner_count = inner or min(usual_inner + extra // 2, len(inner_joins))
        if rim_count + inner_count > MAX_COLOUR:
            raise InputError(f"there can be at most {MAX_COLOUR} colours in all")
        palettes = [range(1, rim_count + 1), range(rim_count + 1, rim_count + inner_count + 1)]
        if tiles := _paint(frame, list(zip((rim_joins, inner_joins), palettes, strict=True)), chance):
            return tiles
    raise InputError(
        f"{rim_count} rim and {inner_count} inner colours are too few for {frame.cells} distinct tiles; ask for more"
    )


def _joins(frame: Frame) -> tuple[list[Join], list[Join]]:
    """The joins that run between two tiles along the rim, and the rest."""
    rim: list[Join] = []
    inner: list[Join] = []
    for cell in range(frame.cells):
        for side in (RIGHT, DOWN):
            if frame.neighbour(cell, side) is not None:
                along_rim = any(frame.neighbour(cell, (side + turn) % 4) is None for turn in (1, 3))
                (rim if along_rim else inner).append((cell, side))
    return rim, inner


def _hardest_colour_counts(frame: Frame) -> tuple[int, int]:
    """The counts at which the arrangements of the tiles just offset the odds of all their joins matching."""
    inside = max(1, (frame.width - 2) * (frame.height - 2))
    edges = 2 * (frame.width + frame.height) - 8
    inner = math.exp((math.lgamma(inside + 1) + inside * math.log(ROTATIONS)) / (2 * inside))
    rim = math.exp((math.lgamma(edges + 1) + math.lgamma(5) - edges / 2 * math.log(inner)) / (edges + 4))
    return round(inner), max(2, round(rim))


def _paint(frame: Frame, kinds: list[tuple[list[Join], range]], chance: random.Random) -> list[Tile] | None:
    """Deal each palette evenly over its joins, then swap colours within a kind until the tiles differ."""
    sides = [[GREY] * 4 for _ in range(frame.cells)]
    shapes: Counter[tuple[int, ...]] = Counter({(GREY,) * 4: frame.cells})

    def shape(cell: int) -> tuple[int, ...]:
        return min(tuple(sides[cell][turns:] + sides[cell][:turns]) for turns in SIDES)

    def cost(tile: tuple[int, ...]) -> int:
        """What one more such tile adds. One that looks the same upside down repeats itself."""
        return shapes[tile] + (tile[:2] == tile[2:])

    def paint(join: Join, colour: int) -> int:
        cell, side = join
        change = 0
        for at, facing in ((cell, side), (cell + (1 if side == RIGHT else frame.width), opposite(side))):
            shapes[old := shape(at)] -= 1
            sides[at][facing] = colour
            change += cost(new := shape(at)) - cost(old)
            shapes[new] += 1
        return change

    def swap(first: Join, second: Join) -> int:
        colours = [sides[cell][side] for cell, side in (first, second)]
        return paint(first, colours[1]) + paint(second, colours[0])

    clashes = frame.cells * (frame.cells + 1) // 2
    kind_of = {join: joins for joins, _ in kinds for join in joins}
    for joins, palette in kinds:
        for index, join in enumerate(chance.sample(joins, len(joins))):
            clashes += paint(join, palette[index % len(palette)])
    suspects: list[Join] = []
    for _ in range(min(2000 + SWAPS_PER_CELL * frame.cells, 30_000)):
        if not clashes:
            return [(up, right, down, left) for up, right, down, left in sides]
        if not suspects:
            clashing = {cell for cell in range(frame.cells) if cost(shape(cell)) > 1}
            suspects = 8 * [join for join in kind_of if join[0] in clashing or frame.neighbour(*join) in clashing]
        first = suspects.pop()
        second = chance.choice(kind_of[first])
        change = swap(first, second)
        clashes += change + (swap(first, second) if change > 0 else 0)
    return None
