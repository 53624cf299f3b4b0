"""Piece lists: e2pieces.txt, .puz, and the course's instances and solutions.

These files say neither which colour is grey nor in what order the sides come, so both are worked out.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence

from clew.errors import InputError, at_line
from clew.problems.edge.formats.rows import Row, Table, check_count, check_widths, parse_table
from clew.problems.edge.model.board import Board
from clew.problems.edge.model.puzzle import GREY, MAX_SIDE, SIDES, Frame, Puzzle, Tile, checked_tile

Quad = tuple[int, ...]

USUAL_ORDERS = ("urdl", "udlr")
SIDE_WORDS = {
    word: names[0]
    for names in ("u up top n north", "r right e east", "d down bottom s south", "l left w west")
    for word in names.split()
}
TYPO_ALLOWANCE = 2  # grey sides too many or too few


def parse_piece_list(table: Table, name: str, sides: str | None) -> Puzzle:
    header, rows = (table.rows[0], table.rows[1:]) if len(table.rows[0].words) < 4 else (None, table.rows)
    rows = _without_numbering(rows)
    check_widths(rows, (4,), "the four colours of a piece")
    quads = [row.numbers for row in rows]
    with at_line(table.rows[0].line):
        frame = _stated_frame(header, len(rows)) or _implied_frame(quads)
    check_count(rows, table.rows[0], frame.cells, f"a {frame.size} board")
    quads = _with_grey_as_zero(quads, frame)
    is_puz = header is not None and len(header.words) == 3
    order = sides or _titled_order(table.titles) or ("urdl" if is_puz else _likely_order(quads))
    return Puzzle(frame.width, frame.height, _tiles(rows, quads, order), (), name)


def is_course_solution(table: Table) -> bool:
    return [len(row.words) for row in table.rows[:3]] == [1, 1, 4]


def parse_course_solution(table: Table, name: str) -> Board:
    """Conflicts, the side length, then north, south, west and east for each cell, bottom row first."""
    header, rows = table.rows[1], table.rows[2:]
    check_widths(rows, (4,), "the four colours of a tile")
    with at_line(header.line):
        frame = Frame(*header.numbers * 2)
    check_count(rows, header, frame.cells, f"a {frame.size} board")
    tiles = _tiles(rows, [row.numbers for row in rows], "udlr")
    starts = reversed(range(0, frame.cells, frame.width))
    top_first = tuple(tile for start in starts for tile in tiles[start : start + frame.width])
    return Board(frame.width, frame.height, top_first, name=name)


def format_piece_list(puzzle: Puzzle) -> str:
    text = f"{puzzle.width} {puzzle.height}\n" + "".join("{} {} {} {}\n".format(*tile) for tile in puzzle.tiles)
    try:
        unambiguous = parse_piece_list(parse_table(text), puzzle.name, None).tiles == puzzle.tiles
    except InputError:
        unambiguous = False
    # Other programs may not expect a comment, so there is one only where the order of the sides needs it.
    text = text if unambiguous else f"# up right down left\n{text}"
    if parse_piece_list(parse_table(text), puzzle.name, None).tiles != puzzle.tiles:
        raise InputError("a piece list doesn't say which colour is grey, and this one would be misread")
    return text


def checked_order(sides: str) -> str:
    order = "".join(SIDE_WORDS.get(letter, "?") for letter in str(sides).lower())
    if sorted(order) != sorted("urdl"):
        raise InputError(f"the order of sides is the letters u, r, d and l, such as urdl or udlr, not {sides!r}")
    return order


def _without_numbering(rows: list[Row]) -> list[Row]:
    """Drops a first column that only counts the pieces."""
    firsts = [row.numbers[0] - i for i, row in enumerate(rows)]
    if rows and len(rows[0].words) == 5 and set(firsts) in ({0}, {1}):
        return [Row(row.line, row.words[1:]) for row in rows]
    return rows


def _stated_frame(header: Row | None, pieces: int) -> Frame | None:
    if header is None:
        return None
    if len(header.words) > 1:
        return Frame(*header.numbers[:2])
    counts_pieces = header.numbers[0] == pieces and (pieces > MAX_SIDE or math.isqrt(pieces) ** 2 == pieces)
    return None if counts_pieces else Frame(*header.numbers * 2)


def _implied_frame(quads: list[Quad]) -> Frame:
    """The frame, no taller than wide, whose rim takes as many sides as some colour has."""
    shapes = [
        (len(quads) // height, height) for height in range(math.isqrt(len(quads)), 0, -1) if len(quads) % height == 0
    ]
    frames = [Frame(*shape) for shape in shapes if shape[0] <= MAX_SIDE and len(quads) > 1]
    zeros = sum(quad.count(GREY) for quad in quads)
    for frame in sorted(frames, key=lambda frame: abs(zeros - _rim_sides(frame))):
        if abs(zeros - _rim_sides(frame)) <= TYPO_ALLOWANCE or _rim_colours(quads, frame):
            return frame
    raise InputError(
        f"{len(quads)} pieces with these rim sides fit no board up to {MAX_SIDE}x{MAX_SIDE}. "
        "Is the file cut off? If not, put `width height` on its first line"
    )


def _rim_sides(frame: Frame) -> int:
    return 2 * (frame.width + frame.height)


def _rim_colours(quads: list[Quad], frame: Frame) -> list[int]:
    """The colours that are as common as grey must be, and that make four corners."""
    counts = Counter(colour for quad in quads for colour in quad)
    return [
        colour
        for colour, count in sorted(counts.items())
        if count == _rim_sides(frame) and [quad.count(colour) for quad in quads if quad.count(colour) > 1] == [2] * 4
    ]


def _with_grey_as_zero(quads: list[Quad], frame: Frame) -> list[Quad]:
    zeros = sum(quad.count(GREY) for quad in quads)
    greys = _rim_colours(quads, frame)
    if GREY in greys or not greys or (zeros != _rim_sides(frame) and abs(zeros - _rim_sides(frame)) <= TYPO_ALLOWANCE):
        return quads
    if len(greys) > 1:
        raise InputError(f"colours {greys[0]} and {greys[1]} could each be the rim's; renumber the rim's as 0")
    swap = {greys[0]: GREY, GREY: greys[0] if greys[0] > 0 else max(map(max, quads)) + 1}
    return [tuple(swap.get(colour, colour) for colour in quad) for quad in quads]


def _titled_order(titles: list[str]) -> str | None:
    """The order that a heading such as `north south west east` gives."""
    for title in titles:
        order = "".join(SIDE_WORDS.get(word, "") for word in re.findall("[a-z]+", title.lower()))
        if sorted(order) == sorted("urdl"):
            return order
    return None


def _likely_order(quads: list[Quad]) -> str:
    readings = {order: [_reordered(quad, order) for quad in quads] for order in USUAL_ORDERS}
    if readings["urdl"] == readings["udlr"]:
        return "urdl"
    evidence = {order: _rim_evidence(tiles) for order, tiles in readings.items()}
    best, other = sorted(USUAL_ORDERS, key=evidence.__getitem__)
    (*faults, colours), (*other_faults, other_colours) = evidence[best], evidence[other]
    if faults < other_faults or 3 * colours <= 2 * other_colours:
        return best
    raise InputError(
        "the sides could be up, right, down, left or up, down, left, right; say which with --sides urdl or --sides udlr"
    )


def _rim_evidence(tiles: Sequence[Quad]) -> tuple[int, bool, int]:
    """Lower is likelier: tiles with opposite greys, whether the rim can't close, and the colours beside grey."""
    crossed = sum(tile[side] == tile[side + 2] == GREY for tile in tiles for side in range(2))
    before, after = (
        Counter(tile[(side + turn) % 4] for tile in tiles for side in SIDES if tile[side] == GREY) for turn in (-1, 1)
    )
    if any(tile.count(GREY) > 2 for tile in tiles):  # a strip one tile wide, whose greys are opposite
        crossed = -crossed
    return crossed, before != after, len(before | after)


def _reordered(quad: Quad, order: str) -> Quad:
    return tuple(quad[order.index(side)] for side in "urdl")


def _tiles(rows: list[Row], quads: list[Quad], order: str) -> tuple[Tile, ...]:
    tiles = []
    for row, quad in zip(rows, quads, strict=True):
        with at_line(row.line):
            tiles.append(checked_tile(_reordered(quad, order), "this piece"))
    return tuple(tiles)
