"""Finds the puzzles in a stream of lines. A line that holds none becomes a fault in its place."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby, takewhile

import numpy as np

from clew.errors import InputError, LineError
from clew.files import LONGEST_LINE, StrPath, read_lines, source_name
from clew.problems.sudoku.answers import Block
from clew.problems.sudoku.formats import cells as cell_text
from clew.problems.sudoku.formats.cells import DELIMITERS, Notation, checked_symbols
from clew.problems.sudoku.grid import Grid, usual_symbols
from clew.problems.sudoku.shape import SIDES, Box, Shape, checked_box

COMMENT = re.compile(r"\s*(#|//|```|$)|[\s,;\"\[\]{}()]*$|\s*\w+\s*=\s*[\[{(]+\s*$")
FRAME = re.compile(r"(?=.*([-=─━═]{2}|[-+] [-+]|-\+))[-+|*=:.'\s\u2500-\u257f]*$")
SECTION = re.compile(r"\s*\[([A-Za-z ]+)\]\s*$")
PUZZLE_COLUMN = re.compile(r"(sudoku.?)?(puzzles?|quiz|quizzes|questions?)(.?string)?", re.IGNORECASE)
LONGEST_WORD = 30
NOT_A_CELL, END = 254, 255
FEWEST_AT_ONCE, MOST_AT_ONCE = 16, 16384


class Lines:
    """The unread lines, as UTF-8, with as many read ahead as are asked for."""

    def __init__(self, chunks: Iterable[list[bytes]]) -> None:
        self._chunks = iter(chunks)
        self._lines: list[bytes] = []
        self._place = 0
        self.number = 1  # of the first unread line

    def text(self, ahead: int = 0) -> str | None:
        while self._place + ahead >= len(self._lines):
            if (chunk := next(self._chunks, None)) is None:
                return None
            self._lines, self._place = self._lines[self._place :] + chunk, 0
        return self._lines[self._place + ahead].decode(errors="replace").lstrip("\ufeff").replace("\xa0", " ")

    def at_hand(self, most: int) -> list[bytes]:
        return self._lines[self._place : self._place + most]

    def skip(self, count: int) -> None:
        self._place += count
        self.number += count

    def content(self, most: int) -> Iterator[tuple[int, str]]:
        """The next lines that are no comment and no frame, each with how far ahead it is."""
        for ahead in range(8 * most):
            if not most or (text := self.text(ahead)) is None:
                return
            if not self.is_decoration(text):
                most -= 1
                yield ahead, text

    def is_decoration(self, text: str) -> bool:
        """Delimiters alone are a row of blanks, if the rows nearby leave their blanks empty."""
        if delimiter := next((it for it in DELIMITERS if it * 3 in text and not text.strip(f'{it} "')), None):
            nearby = (self.text(it) or "" for it in range(max(SIDES)))
            rows = (it for it in nearby if it.strip(f'{delimiter} "') and cell_text.row_by_words(it))
            return not any(cell_text.has_empty_field(it, delimiter) for it in rows)
        return bool(FRAME.match(text) or COMMENT.match(text))


def _is_empty(text: str) -> bool:
    return not text.strip()


def _is_prose(text: str) -> bool:
    signs = cell_text.GAPS.sub("", text)
    has_few_cells = 2 * sum(it in "._0123456789" for it in signs) < len(signs)
    is_short = max(map(len, cell_text.GAPS.split(text))) < LONGEST_WORD
    is_header = all(len(it) > 1 and it[0].isalpha() for it in cell_text.GAPS.split(text) if it)
    return is_short and (is_header or has_few_cells or bool(cell_text.WORD.search(text)))


class Reader:
    def __init__(self, chunks: Iterable[list[bytes]], box: Box = None, symbols: str | None = None) -> None:
        self.lines = Lines(chunks)
        self.notation = Notation(checked_box(box), checked_symbols(symbols))
        self.column: tuple[str, int] | None = None  # a table's delimiter, and where its puzzles are
        self.one_a_line: Shape | None = None  # if the latest puzzle was on one line
        self.at_once = FEWEST_AT_ONCE

    def blocks(self) -> Iterator[Block]:
        """Blocks end where the lines at hand do, so that none waits for slow input."""
        while self.lines.text() is not None:
            yield from joining(self.at_hand())

    def at_hand(self) -> Iterator[Block]:
        for _ in range(MOST_AT_ONCE):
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
            rows = (it.split(delimiter, place) for it in lines)
            lines = [it[place] if len(it) > place and b'"' not in b"".join(it[:place]) else b"" for it in rows]
        codes = np.frombuffer(np.array(lines, f"S{shape.cells + 1}").tobytes().translate(CODES), np.uint8)
        givens, ends = codes.reshape(len(lines), -1)[:, :-1], codes[shape.cells :: shape.cells + 1]
        is_plain = (givens.max(axis=1) <= shape.side) & (ends == END)
        count = len(lines) if is_plain.all() else int(is_plain.argmin())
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
        if (self.lines.is_decoration(text) and not is_data) or self.take_header(text):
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
        """In a saved game, these sections repeat the grid as it was played."""
        self.lines.skip(1)
        while name.lower() in ("state", "pencilmarks", "solution") and (text := self.lines.text()) is not None:
            if SECTION.match(text) or not text.strip():
                return
            self.lines.skip(1)

    def take_header(self, text: str) -> bool:
        for delimiter in (*DELIMITERS, "|"):
            names = _fields(text, delimiter) if delimiter in text and len(text) < 10_000 else []
            for place in (place for place, it in enumerate(names) if PUZZLE_COLUMN.fullmatch(it.strip())):
                after = [it for _, it in self.lines.content(2)][1:]
                if after and max(map(len, _fields(after[0], delimiter))) >= 16 and delimiter in after[0]:
                    self.column = delimiter, place
                    return True
        return False

    def puzzle_at(self, text: str) -> Grid | None:
        if self.column:
            self.lines.skip(1)
            text = "".join(_fields(text, self.column[0])[self.column[1] :][:1])
            return self.on_one_line(cell_text.whole_puzzle(text), text)
        cells = cell_text.whole_puzzle(text)
        if cells is None or (len(cells) == 16 and self.starts_sixteen_rows()):
            if grid := self.in_rows():
                return grid
            is_count = text.strip().isdigit() and len(text.strip()) < 4
            if (_is_prose(text) and self.one_a_line is None) or ((_is_prose(text) or is_count) and self.is_title()):
                self.lines.skip(1)
                return None
        self.lines.skip(1)
        return self.on_one_line(cells, text)

    def on_one_line(self, cells: list[str] | None, text: str) -> Grid:
        if len(text) >= LONGEST_LINE:
            raise InputError(f"the line is longer than the limit of {LONGEST_LINE:,} characters")
        if cells is None:
            words = [it for it in cell_text.FIELD_ENDS.split(text) if it]
            count = max([len(words), *map(len, words)])
            side = self.one_a_line.side if self.one_a_line else min(SIDES, key=lambda it: abs(it * it - count))
            wanted = (
                f"a {side}x{side} puzzle has {side * side}" if count > 25 else "that is no puzzle and no row of one"
            )
            raise InputError(
                "this is not a puzzle" if _is_prose(text) else f"it has {count} cell{'s' * (count != 1)}, and {wanted}"
            )
        if cell_text.has_several_puzzles(text):
            raise InputError("there are several puzzles on this line, and each needs its own")
        grid = self.notation.grid(cells)
        self.one_a_line = grid.shape
        return grid

    def starts_sixteen_rows(self) -> bool:
        """Sixteen cells are a 4x4 puzzle, unless most of the next lines have digits too high for one."""
        rows = [cell_text.split(text) for _, text in self.lines.content(16)]
        high = [row for row in rows if len(row) == 16 and any(it.strip("._0") not in "1234" for it in row)]
        return len(high) >= 3 and 2 * len(high) > sum(any(it.strip("._0") for it in row) for row in rows)

    def is_title(self) -> bool:
        """Whether the line after this one starts a grid of rows."""
        return any(
            cell_text.row_by_words(it) and not cell_text.whole_puzzle(it) for _, it in [*self.lines.content(2)][1:]
        )

    def in_rows(self) -> Grid | None:
        """The grid that starts here, by the reading under which the most rows agree."""
        readings = self.take_labels() or (cell_text.row_by_words, cell_text.row_by_position)
        agreeing, rows, side = max(map(self.rows_by, readings), key=lambda it: it[0])
        if 2 * agreeing <= 1 or 2 * len(rows[0][2] or cell_text.split(rows[0][1])) < side:
            return None
        lines = [self.lines.number + ahead for ahead, _, _ in rows]
        self.lines.skip(rows[-1][0] + 1)
        self.one_a_line = None
        for line, (_, text, cells) in zip(lines, rows, strict=True):
            if len(cells) != side:
                raise LineError(
                    line, f"this row has {len(cell_text.split(text))} cells, and the grid's others have {side}"
                )
        if len(rows) < side:
            raise LineError(lines[0], f"this grid has {len(rows)} rows, and needs {side}")
        return self.notation.grid(
            [it for _, _, cells in rows for it in cells], lines, cell_text.boxes_across(rows[0][1])
        )

    def take_labels(self) -> tuple[Callable[[str], list[str] | None]] | None:
        """Pass over a line that numbers the columns, if just a grid follows. Its rows may be numbered too."""
        labels = [it for it in cell_text.split(self.lines.text() or "") if not cell_text.is_blank(it)]
        side = len(labels)
        if side not in SIDES or labels not in ([str(it + first) for it in range(side)] for first in (0, 1)):
            return None
        rows = [cell_text.split(text) for _, text in self.lines.content(side + 2) if not _is_prose(text)][1:]
        if len(rows) != side:
            return None
        self.lines.skip(1)
        is_numbered = [row[0] for row in rows if len(row) == side + 1] == labels
        return (lambda text: cell_text.split(text)[is_numbered:],)

    def starts_paragraph(self, ahead: int, rows: int, is_gap: Callable[[str], bool]) -> bool:
        """Whether just so many rows stand between gaps from here: a grid of their own, after a short one."""
        if not is_gap(self.lines.text(ahead - 1) or ""):
            return False
        texts = takewhile(
            lambda it: not is_gap(it), (self.lines.text(it) or "" for it in range(ahead, ahead + 3 * rows))
        )
        return sum(not (self.lines.is_decoration(it) or _is_prose(it)) for it in texts) == rows

    def rows_by(
        self, reading: Callable[[str], list[str] | None]
    ) -> tuple[float, list[tuple[int, str, list[str]]], int]:
        """The share of a grid's rows that read well, the rows, and the side that the first three vote for."""
        rows: list[tuple[int, str, list[str]]] = []
        side = 0
        for ahead, text in self.lines.content(max(SIDES)):
            cells = reading(text) or []
            if not cells and (_is_prose(text) or cell_text.whole_puzzle(text)):
                break
            if rows and any(self.starts_paragraph(ahead, side, it) for it in (_is_empty, self.lines.is_decoration)):
                break
            rows.append((ahead, text, cells))
            if len(rows) <= 3:
                lengths = [len(it[2]) for it in rows]
                side = max(lengths, key=lambda it: (it > 0, lengths.count(it)))
            if len(rows) >= max(side, 3):
                break
        return sum(len(it[2]) == side for it in rows) / side if side else 0, rows, side


CODES = bytes(
    "0123456789".index(it) if it in "0123456789" else 0 if it in "._" else END if it in "\0 \t,;:|#" else NOT_A_CELL
    for it in map(chr, range(256))
)


def _fields(text: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([text], delimiter=delimiter), [""])
    except csv.Error:
        return [text]


def joining(blocks: Iterable[Block]) -> Iterator[Block]:
    """Neighbours of one kind, as one block."""
    kinds = groupby(blocks, lambda it: object() if it.fault or it.marks else (it.shape, it.symbols))
    for parts in (list(group) for _, group in kinds):
        givens, lines = np.concatenate([it.givens for it in parts]), np.concatenate([it.lines for it in parts])
        yield replace(parts[0], givens=givens, lines=lines)


def blocks_of_text(text: str, box: Box = None, symbols: str | None = None) -> Iterator[Block]:
    return Reader([text.encode(errors="replace").splitlines()], box, symbols).blocks()


def blocks_of_file(path: StrPath, box: Box = None, symbols: str | None = None) -> Iterator[Block]:
    return Reader(read_lines(path), box, symbols).blocks()


def puzzles_in(blocks: Iterable[Block], source: str) -> Iterator[Grid]:
    for block in blocks:
        if block.fault:
            raise InputError(f"{source}, line {block.lines[0]}: {block.fault}")
        yield from map(block.puzzle, range(len(block)))


def read(path: StrPath, *, box: Box = None, symbols: str | None = None) -> Iterator[Grid]:
    """The puzzles of a file in any format, as they are asked for. A bad one raises InputError."""
    return puzzles_in(blocks_of_file(path, box, symbols), source_name(path))
