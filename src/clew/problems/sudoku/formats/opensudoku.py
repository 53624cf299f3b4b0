"""OpenSudoku's XML, in which the `data` of each `game` element is a puzzle."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from clew.errors import InputError
from clew.nesting import MOST_LEVELS, NestingError
from clew.problems.sudoku.answers import Block
from clew.problems.sudoku.formats.lines import LONGEST_LINE, TOO_LONG, Lines
from clew.problems.sudoku.formats.notation import Notation
from clew.problems.sudoku.shape import SIDE_OF_CELLS

START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?=<opensudoku\b)")
SAVED_GAME = re.compile(r"version: (\d+)\s+(.*)", re.DOTALL)


def blocks(lines: Lines, notation: Notation) -> Iterator[Block]:
    """The document that starts here. After a fault of the XML itself, its other lines are left to the plain reader."""
    document = _Document(lines.number, notation)
    while not document.has_ended:
        text = lines.text()
        try:
            document.feed(text)
        except InputError as error:
            document.found.append(Block.of_fault(str(error), lines.number - (text is None)))
            document.has_ended = True
        lines.skip(text is not None)
        yield from document.found
        document.found = []


class _Document:
    """It is fed from its first tag on, so the parser never sees a declaration of entities."""

    def __init__(self, first_line: int, notation: Notation) -> None:
        self.first_line, self.notation = first_line, notation
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.opened, self.closed
        if hasattr(self.parser, "SetReparseDeferralEnabled"):  # or the last tag may be seen some lines late
            self.parser.SetReparseDeferralEnabled(False)
        self.depth = self.fed = 0
        self.has_ended = False
        self.found: list[Block] = []

    def feed(self, text: str | None) -> None:
        if text is None:
            raise InputError("the XML ends too soon; is the file cut off?")
        if len(text) >= LONGEST_LINE:
            raise InputError(TOO_LONG)
        if self.fed - self.parser.CurrentByteIndex > LONGEST_LINE:
            raise InputError(f"a tag is longer than the limit of {LONGEST_LINE:,} bytes")
        data = f"{text if self.fed else START.sub('', text, 1)}\n".encode()
        self.fed += len(data)
        try:
            self.parser.Parse(data)
        except expat.ExpatError as error:
            raise InputError(f"not valid XML: {expat.ErrorString(error.code)}") from None

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > MOST_LEVELS:
            raise NestingError
        if tag == "game":
            line = self.first_line + self.parser.CurrentLineNumber - 1
            try:
                self.found.append(Block.of(self.notation.grid(_cells(attributes.get("data", ""))), line))
            except InputError as error:
                self.found.append(Block.of_fault(str(error), line))

    def closed(self, tag: str) -> None:
        self.depth -= 1
        self.has_ended = not self.depth


def _cells(data: str) -> list[str]:
    """A saved game has `digit|notes|editable|` for each cell. Its puzzle is the digits that can't be edited."""
    cells = list(data.strip())
    if saved := SAVED_GAME.match(data):
        if saved[1] not in ("1", "2", "3"):
            raise InputError(f"this saved game has data of version {saved[1]}, and clew reads versions 1 to 3")
        cells = [
            digit if editable == "0" else "." for digit, editable in re.findall(r"(\d)\|[-\d,]*\|+([01])\|", saved[2])
        ]
    if len(cells) not in SIDE_OF_CELLS:
        raise InputError(f"this game's data has {len(cells)} cells, and a 9x9 puzzle has 81")
    return cells
