"""A stream of lines, and which of them only decorate."""

import re
from collections.abc import Iterable, Iterator

from clew.problems.sudoku.formats import cells as cell_text
from clew.problems.sudoku.formats.cells import DELIMITERS
from clew.problems.sudoku.shape import SIDES, shape_of
from clew.text import HASH_COMMENT

LONGEST_LINE = 2**16
TOO_LONG = f"the line is longer than the limit of {LONGEST_LINE:,} characters"
COMMENT = re.compile(
    rf"\s*+({HASH_COMMENT}|//|```|$|<\?xml[^>]*>\s*$)"
    r"|[\s,;\"\[\]{}()]*+$|\s*+\w++\s*+=\s*+[\[{(]++\s*$"  # the lines around a list in a program
)
FRAME = re.compile(r"(?=.*([-=─━═]{2}|[-+] [-+]|-\+))[-+|!*=:.'\s\u2500-\u257f]*$")
# What word processors make of a space and a hyphen.
TYPESET = str.maketrans({"\xa0": " "} | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"))
GRIDS_AHEAD = 8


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
        text = self._lines[self._place + ahead][: 4 * LONGEST_LINE + 4].decode(errors="replace")
        return text if text.isascii() else text.lstrip("\ufeff").translate(TYPESET)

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
            if not self.is_decoration(ahead):
                most -= 1
                yield ahead, text

    def is_empty(self, ahead: int) -> bool:
        return not (self.text(ahead) or "").strip()

    def is_decoration(self, ahead: int = 0) -> bool:
        """Delimiters or dashes alone may be a row of blanks, if the rows nearby write their blanks so."""
        text = self.text(ahead) or ""
        if delimiter := next((sign for sign in DELIMITERS if sign * 3 in text and not text.strip(f'{sign} "')), None):
            nearby = (self.text(offset) or "" for offset in range(max(SIDES)))
            rows = (line for line in nearby if line.strip(f'{delimiter} "') and cell_text.row_by_words(line))
            if not any(cell_text.has_empty_field(row, delimiter) for row in rows):
                return True
            side = len(cell_text.split(text))
            return side in SIDES and _are_spare(*self._rows_around(ahead, side))
        if not FRAME.match(text):
            return bool(COMMENT.match(text))
        dashes = cell_text.split(text)
        if len(dashes) not in SIDES or set(dashes) != {"-"}:
            return True
        around, side, is_whole = self._rows_around(ahead, len(dashes))
        if not any("-" in line for line in around if line):
            return any(around) or len(around) != side
        return _are_spare(around, side, is_whole)

    def _rows_around(self, ahead: int, side: int) -> tuple[list[list[str]], int, bool]:
        """The run of rows that holds this line, its side, and whether its end was seen.

        A gap after whole grids ends it. Each line just like this one is an empty list.
        """
        rows: list[list[str]] = []
        own = (self.text(ahead) or "").strip(" ")
        for place in range(ahead + GRIDS_AHEAD * side):
            if (text := self.text(place)) is None:
                return rows, side, True
            is_comment, cells = COMMENT.match(text), cell_text.split(text)
            if text.strip(" ") == own or (len(cells) == side and not (is_comment or FRAME.match(text))):
                rows.append([] if text.strip(" ") == own else cells)
                continue
            filled = sum(map(bool, rows))
            ends_grids = is_comment and filled and 0 in (filled % side, len(rows) % side)
            if ends_grids or not (is_comment or FRAME.match(text)):
                if place > ahead:
                    return rows, side, True
                rows = []
        return rows, side, False


def _are_spare(rows: list[list[str]], side: int, is_whole: bool) -> bool:
    """Whether the empty ones lie between bands, and the grids are whole without them."""
    places = [place for place, row in enumerate(rows) if not row]
    filled = len(rows) - len(places)
    are_between_bands = all((place - before) % shape_of(side).box_height == 0 for before, place in enumerate(places))
    return are_between_bands and (filled % side == 0 if is_whole else len(places) >= filled // side)
