"""Finds the puzzles in a stream of lines. A line that holds none becomes a fault in its place."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice

import numpy as np

from clew.errors import InputError, LineError
from clew.files import StrPath, read_lines, source_name
from clew.problems.sudoku.answers import Block
from clew.problems.sudoku.formats import cells as cell_text
from clew.problems.sudoku.formats import hodoku, opensudoku
from clew.problems.sudoku.formats.cells import DELIMITERS, is_prose
from clew.problems.sudoku.formats.lines import LONGEST_LINE, TOO_LONG, Lines
from clew.problems.sudoku.formats.notation import Notation, checked_symbols
from clew.problems.sudoku.formats.rows import take_grid
from clew.problems.sudoku.grid import Grid, usual_symbols
from clew.problems.sudoku.shape import SIDE_OF_CELLS, SIDES, Box, Shape, checked_box

SECTION = re.compile(r"\s*\[([A-Za-z ]+)\]\s*$")
PUZZLE_COLUMN = re.compile(r"(sudoku.?)?(puzzles?|quiz|quizzes|questions?)(.?string)?", re.IGNORECASE)
ANOTHER_PUZZLE = re.compile(rb"[\s,;:|#\"'=](?=[0-9A-Za-z._-]{16})[1-9A-WYZa-wyz]*+[0._xX-]")
NOT_A_CELL, END = 254, 255
FEWEST_AT_ONCE, MOST_AT_ONCE = 16, 16384


class Reader:
    def __init__(self, chunks: Iterable[list[bytes]], box: Box = None, symbols: str | None = None) -> None:
        self.lines = Lines(chunks)
        self.notation = Notation(checked_box(box), checked_symbols(symbols))
        self.column: tuple[str, int] | None = None  # a table's delimiter, and where its puzzles are
        self.one_a_line: Shape | None = None  # if the latest puzzle was on one line
        self.at_once = FEWEST_AT_ONCE

    def blocks(self) -> Iterator[Block]:
        """Blocks end where the lines at hand do, so that none waits for slow input."""
        while (text := self.lines.text()) is not None:
            if opensudoku.START.match(text):
                games = opensudoku.blocks(self.lines, self.notation)
                while some := list(islice(games, MOST_AT_ONCE)):
                    yield from joining(some)
            else:
                yield from joining(self.at_hand())

    def at_hand(self) -> Iterator[Block]:
        for _ in range(MOST_AT_ONCE):
            if opensudoku.START.match(self.lines.text() or ""):
                return
            if block := self.plain_lines() or self.next_puzzle():
                yield block
            if not self.lines.at_hand(1):
                return

    def plain_lines(self) -> Block | None:
        """A short cut through the run of lines that are just like the last, for grids up to 9x9."""
        shape = self.one_a_line
        if shape is None or shape.side > 9 or self.notation.given:
            return None
        lines = self.lines.at_hand(self.at_once)
        if self.column and self.column[1]:
            delimiter, place = self.column[0].encode(), self.column[1]
            rows = (line.split(delimiter, place) for line in lines)
            lines = [row[place] if len(row) > place and b'"' not in b"".join(row[:place]) else b"" for row in rows]
        codes = np.frombuffer(np.array(lines, f"S{shape.cells + 1}").tobytes().translate(CODES), np.uint8)
        givens, ends = codes.reshape(len(lines), -1)[:, :-1], codes[shape.cells :: shape.cells + 1]
        is_plain = (givens.max(axis=1) <= shape.side) & (ends == END)
        count = len(lines) if is_plain.all() else int(is_plain.argmin())
        if not self.column:
            count = _before_a_second_puzzle(lines[:count], shape.cells)
        self.at_once = min(MOST_AT_ONCE, max(FEWEST_AT_ONCE, 4 * count))
        self.lines.skip(count)
        return Block(shape, usual_symbols(shape.side), givens[:count], self.lines.number - count + np.arange(count))

    def next_puzzle(self) -> Block | None:
        """Read one puzzle or one fault, or pass over one line that is neither."""
        text, line = self.lines.text() or "", self.lines.number
        if section := SECTION.match(text):
            self.skip_section(section[1])
            return None
        is_data = self.column and self.column[0] in text and cell_text.whole_puzzle(text)
        if (self.lines.is_decoration() and not is_data) or self.take_header(text):
            self.lines.skip(1)
            return None
        try:
            puzzle = self.puzzle_at(text)
        except InputError as error:
            if isinstance(error, LineError):
                return Block.of_fault(error.cause, error.line)
            return Block.of_fault(str(error), line)
        return Block.of(puzzle, line) if puzzle else None

    def skip_section(self, name: str) -> None:
        """In a saved game, these sections repeat the grid as it was played. None is longer than the grid."""
        self.lines.skip(1)
        if name.lower() not in ("state", "pencilmarks", "solution"):
            return
        rows = len(self.notation.latest) or max(SIDES)
        while rows and not (self.lines.is_empty(0) or SECTION.match(text := self.lines.text() or "")):
            is_whole = len(cell_text.whole_puzzle(text) or ()) == len(self.notation.latest) ** 2 > 0
            rows = 0 if is_whole else rows - (not self.lines.is_decoration())
            self.lines.skip(1)

    def take_header(self, text: str) -> bool:
        for delimiter in (*DELIMITERS, "|"):
            names = _fields(text, delimiter) if delimiter in text and len(text) < 10_000 else []
            for place in (place for place, name in enumerate(names) if PUZZLE_COLUMN.fullmatch(name.strip())):
                after = [line for _, line in self.lines.content(2)][1:]
                if after and max(map(len, _fields(after[0], delimiter))) >= 16 and delimiter in after[0]:
                    self.column = delimiter, place
                    return True
        return False

    def puzzle_at(self, text: str) -> Grid | None:
        if len(text) >= LONGEST_LINE:
            self.lines.skip(1)
            raise InputError(TOO_LONG)
        if self.column:
            self.lines.skip(1)
            return self.on_one_line("".join(_fields(text, self.column[0])[self.column[1] :][:1]))
        cells = hodoku.LINE.match(text) or cell_text.whole_puzzle(text)
        if cells is None or (isinstance(cells, list) and len(cells) == 16 and self.starts_sixteen_rows()):
            before, self.one_a_line = self.one_a_line, None
            if grid := take_grid(self.lines, self.notation):
                return grid
            self.one_a_line, is_count = before, text.strip().isdigit() and len(text.strip()) < 4
            if (is_prose(text) and before is None) or ((is_prose(text) or is_count) and self.is_title()):
                self.lines.skip(1)
                return None
        self.lines.skip(1)
        return self.on_one_line(text)

    def on_one_line(self, text: str) -> Grid:
        cells = hodoku.cells_of(text) or cell_text.whole_puzzle(text) or self.faulty_cells(text)
        if cell_text.has_several_puzzles(text, len(cells)):
            raise InputError("there are several puzzles on this line, and each needs its own")
        grid = self.notation.grid(cells)
        self.one_a_line = grid.shape
        return grid

    def faulty_cells(self, text: str) -> list[str]:
        """If there are as many as a puzzle has, the notation will name the one that is wrong."""
        cells = cell_text.likeliest_cells(text)
        if cell_text.LOADED_LINK.fullmatch(text):
            raise InputError("this link does not hold the puzzle as plain cells, and clew reads no other kind")
        if is_prose(text) and len(cells) not in list(SIDE_OF_CELLS)[1:]:
            raise InputError("this is not a puzzle")
        if len(cells) in SIDE_OF_CELLS:
            return cells
        side = self.one_a_line.side if self.one_a_line else min(SIDES, key=lambda size: abs(size * size - len(cells)))
        if len(cells) in SIDES and not self.one_a_line:
            raise InputError(f"it has {cell_text.counted(cells, len(cells))}, like a row, but is in no whole grid")
        raise InputError(f"it has {cell_text.counted(cells, side)}, and a {side}x{side} puzzle has {side * side}")

    def starts_sixteen_rows(self) -> bool:
        """Sixteen cells are a 4x4 puzzle, unless most of the next lines have digits too high for one."""
        rows = [[cell.strip("._0xX*?") for cell in cell_text.split(text)] for _, text in self.lines.content(16)]
        rows = [[cell * (not cell_text.is_other_blank(cell)) for cell in row] for row in rows]
        high = [row for row in rows if len(row) == 16 and any(cell not in "1234" for cell in row)]
        return len(high) >= 3 and 2 * len(high) > sum(map(any, rows))

    def is_title(self) -> bool:
        """Whether the line after this one starts a grid of rows."""
        return any(
            (cell_text.row_by_words(line) or cell_text.row_of_any_signs(line)) and not cell_text.whole_puzzle(line)
            for _, line in [*self.lines.content(2)][1:]
        )


CODES = bytes(
    "0123456789".index(sign)
    if sign in "0123456789"
    else 0
    if sign in "._"
    else END
    if sign in "\0 \t,;:|#"
    else NOT_A_CELL
    for sign in map(chr, range(256))
)


def _before_a_second_puzzle(lines: list[bytes], cells: int) -> int:
    """How many lines come before the first that may hold another puzzle after its cells."""
    if max(map(len, lines), default=0) <= cells + min(SIDE_OF_CELLS):
        return len(lines)
    tails = b"\n".join(line[cells:] for line in lines)
    found = ANOTHER_PUZZLE.search(tails) if len(tails.translate(None, b"0._xX-")) < len(tails) else None
    return tails.count(b"\n", 0, found.end()) if found else len(lines)


def _fields(text: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([text], delimiter=delimiter), [""])
    except csv.Error:
        return [text]


def joining(blocks: Iterable[Block]) -> Iterator[Block]:
    """Neighbours of one kind, as one block."""
    kinds = groupby(blocks, lambda block: object() if block.fault or block.marks else (block.shape, block.symbols))
    for parts in (list(group) for _, group in kinds):
        givens, lines = np.concatenate([part.givens for part in parts]), np.concatenate([part.lines for part in parts])
        yield replace(parts[0], givens=givens, lines=lines)


def blocks_of_text(text: str, box: Box = None, symbols: str | None = None) -> Iterator[Block]:
    return Reader([text.encode(errors="replace").splitlines()], box, symbols).blocks()


def blocks_of_file(path: StrPath, box: Box = None, symbols: str | None = None) -> Iterator[Block]:
    return Reader(read_lines(path, 4 * LONGEST_LINE), box, symbols).blocks()


def puzzles_in(blocks: Iterable[Block], source: str) -> Iterator[Grid]:
    for block in blocks:
        if block.fault:
            raise InputError(f"{source}, line {block.lines[0]}: {block.fault}")
        yield from map(block.puzzle, range(len(block)))


def read(path: StrPath, *, box: Box = None, symbols: str | None = None) -> Iterator[Grid]:
    """Return a lazy iterator over the puzzles in a file, each a `Grid`. The format is detected from the content.

    `box` and `symbols` are as in `as_grid`. The iterator raises `InputError` when it meets a puzzle that it can't read.
    """
    return puzzles_in(blocks_of_file(path, box, symbols), source_name(path))
