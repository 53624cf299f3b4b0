"""Puzzle CSV: the side length, then `U,R,D,L[,x,y,rot]` for each piece, with colours in 16 binary digits."""

import re

from clew.errors import InputError, at_line
from clew.problems.edge.formats.rows import Row, Table, check_count, check_widths
from clew.problems.edge.model.puzzle import GREY, Frame, Pin, PinError, Puzzle, checked_tile, turned

DIGITS = 16
RIM = 2**DIGITS - 1
NOT_PINNED = (0, 0, 0)


def is_puzzle_csv(table: Table) -> bool:
    return any(len(word) == DIGITS for row in table.rows for word in row.words)


def parse_puzzle_csv(table: Table, name: str) -> Puzzle:
    header, *rows = table.rows
    if len(header.words) != 1:
        raise header.fault("a puzzle CSV starts with the board's side length, alone on its line")
    with at_line(header.line):
        frame = Frame(*header.numbers * 2)
    check_widths(rows, (4, 7), "four colours, or those and x, y and rotation")
    check_count(rows, header, frame.cells, f"a {frame.size} board")
    quads = [_colours(row) for row in rows]
    used = {colour for quad in quads for colour in quad}
    renumbered = {RIM: GREY, 0: min(set(range(1, len(used) + 2)) - used)}  # here 0 is an ordinary colour
    tiles, pins = [], []
    for piece, (row, quad) in enumerate(zip(rows, quads, strict=True)):
        with at_line(row.line):
            tiles.append(checked_tile([renumbered.get(colour, colour) for colour in quad], "this piece"))
        x, y, rotation = row.numbers[4:] or NOT_PINNED
        if not (0 <= x < frame.width and 0 <= y < frame.height):
            raise row.fault(f"a pin is off the board: x {x}, y {y}, counted from 0 on {frame.size}")
        if (x, y, rotation) != NOT_PINNED:
            pins.append(Pin(y * frame.width + x, piece, rotation))
    try:
        return Puzzle(frame.width, frame.height, tuple(tiles), tuple(pins), name)
    except PinError as error:
        raise rows[pins[error.index].piece].fault(str(error)) from None


def _colours(row: Row) -> list[int]:
    for word in row.words[:4]:
        if not re.fullmatch(f"[01]{{1,{DIGITS}}}", word):
            raise row.fault(f"a colour is {DIGITS} binary digits, not {word!r}")
    return [int(word, 2) for word in row.words[:4]]


def format_puzzle_csv(puzzle: Puzzle) -> str:
    if puzzle.width != puzzle.height:
        raise InputError(f"a puzzle CSV holds only square boards, and this one is {puzzle.size}")
    pins = {pin.piece: (pin.cell % puzzle.width, pin.cell // puzzle.width, pin.rotation) for pin in puzzle.pins}
    lines = [str(puzzle.width)]
    for piece, tile in enumerate(puzzle.tiles):
        pin = pins.get(piece)
        if pin == NOT_PINNED:  # it would read as no pin, so the tile is listed a turn back
            tile, pin = turned(tile, 3), (0, 0, 1)
        colours = [f"{RIM if colour == GREY else colour:0{DIGITS}b}" for colour in tile]
        lines.append(",".join([*colours, *map(str, pin or NOT_PINNED)]))
    return "\n".join(lines) + "\n"
