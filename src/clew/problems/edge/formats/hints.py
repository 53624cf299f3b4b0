"""Hint files: a count, then `piece column row rotation`, the first three counted from 1."""

from collections.abc import Iterable

from clew.errors import InputError
from clew.problems.edge.formats.rows import Row, Table, check_widths
from clew.problems.edge.model.codes import ROTATIONS
from clew.problems.edge.model.puzzle import Frame, Pin, PinError, Puzzle


def is_hint_file(table: Table) -> bool:
    header, *rows = table.rows
    return header.numbers == (len(rows),) and all(
        len(row.words) == 4 and min(row.numbers[:3]) > 0 and row.numbers[3] < ROTATIONS for row in rows
    )


def with_hints(puzzle: Puzzle, table: Table, row_first: bool) -> Puzzle:
    """The puzzle with these pins added to its own."""
    rows = table.rows
    header, rows = (rows[0], rows[1:]) if len(rows[0].words) == 1 else (None, rows)
    check_widths(rows, (4,), "piece, column, row and rotation")
    for row in () if header else table.skipped:  # with no count, a spoilt hint would not be missed
        if len(row.words) == 4 and row.words[0].isdecimal() and sum(map(str.isdecimal, row.words)) > 1:
            raise row.fault(f"{next(word for word in row.words if not word.isdecimal())!r} is not a whole number")
    if header and header.numbers[0] != len(rows):
        cut = "; is the file cut off?" if len(rows) < header.numbers[0] else ""
        raise header.fault(f"the count is {header.numbers[0]}, but {len(rows)} hints follow{cut}")
    added = [(row, pin) for row in rows if (pin := _pin(row, puzzle, row_first)) not in puzzle.pins]
    try:
        return puzzle.with_pins([*puzzle.pins, *(pin for _, pin in added)])
    except PinError as error:
        raise added[error.index - len(puzzle.pins)][0].fault(f"{error} (pieces counted from 0)") from None


def _pin(row: Row, frame: Frame, row_first: bool) -> Pin:
    piece, first, second, rotation = row.numbers
    column, line = (second, first) if row_first else (first, second)
    if not (1 <= column <= frame.width and 1 <= line <= frame.height):
        raise row.fault(f"a pin is off the board: column {column}, row {line}, counted from 1 on {frame.size}")
    if not 1 <= piece <= frame.cells:
        raise row.fault(f"there is no piece {piece}; a hint file counts them from 1 to {frame.cells}")
    return Pin((line - 1) * frame.width + column - 1, piece - 1, rotation)


def format_hints(frame: Frame, pins: Iterable[Pin]) -> str:
    lines = [
        f"{pin.piece + 1} {pin.cell % frame.width + 1} {pin.cell // frame.width + 1} {pin.rotation}\n" for pin in pins
    ]
    if not lines:
        raise InputError("there are no pins to write")
    return f"{len(lines)}\n" + "".join(lines)
