"""A grid that is written with one row on each line."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

from clew.errors import LineError
from clew.problems.sudoku.formats import cells as cell_text
from clew.problems.sudoku.formats.lines import Lines
from clew.problems.sudoku.formats.notation import Notation
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.shape import SIDES

Reading = Callable[[str], list[str] | None]


@dataclass(frozen=True)
class Row:
    ahead: int
    text: str
    cells: list[str]


@dataclass(frozen=True)
class Rows:
    """The next lines under one reading. `side` is what the first three vote for."""

    rows: list[Row]
    side: int

    @property
    def agreeing(self) -> float:
        return sum(len(row.cells) == self.side for row in self.rows) / self.side if self.side else 0


def take_grid(lines: Lines, notation: Notation) -> Grid | None:
    """The grid that starts here, if one does. Its lines are taken even if it is refused."""
    found = _best_reading(lines)
    if 2 * found.agreeing <= 1 or 2 * len(found.rows[0].cells or cell_text.split(found.rows[0].text)) < found.side:
        _refuse_rows_amid_words(lines)
        return None
    numbers = [lines.number + row.ahead for row in found.rows]
    lines.skip(found.rows[-1].ahead + 1)
    rows = [row.cells if len(row.cells) == found.side else cell_text.split(row.text) for row in found.rows]
    for number, cells in zip(numbers, rows, strict=True):
        if len(cells) != found.side:
            count = cell_text.counted(cells, found.side)
            raise LineError(number, f"this row has {count}, and the grid's others have {found.side}")
    if len(rows) < found.side:
        raise LineError(numbers[0], f"this grid has {len(rows)} rows, and needs {found.side}")
    across = cell_text.boxes_across([row.text for row in found.rows])
    return notation.grid([cell for cells in rows for cell in cells], numbers, across)


def _best_reading(lines: Lines) -> Rows:
    """That under which the most rows agree. Of equals, the strictest."""
    if labelled := _take_labels(lines):
        return _rows_by(lines, labelled)
    best = _rows_by(lines, cell_text.row_by_words)
    if best.agreeing == 1 and any(cell_text.is_blank(cell) or cell == "0" for row in best.rows for cell in row.cells):
        return best
    framed = (_rows_by(lines, read_row) for read_row in (cell_text.row_in_closed_frame, cell_text.row_by_position))
    # With spaces for blanks, the givens alone may look like a smaller, full grid.
    best = max(
        best, max(framed, key=lambda reading: reading.agreeing), key=lambda reading: (reading.agreeing, reading.side)
    )
    lenient = _rows_by(lines, cell_text.row_of_any_signs)
    return lenient if lenient.agreeing > best.agreeing and not _starts_with_title(lenient) else best


def _starts_with_title(found: Rows) -> bool:
    """A word or a banner may be just as long as a row, but its signs don't recur in the grid."""
    first, *rest = (row.cells for row in found.rows)
    signs = [cell for cell in first if not cell_text.could_be(cell, found.side)]
    later = {cell for cells in rest for cell in cells}
    is_foreign = 2 * sum(sign in later for sign in signs) < len(signs) and not cell_text.row_by_words(
        found.rows[0].text
    )
    return len(first) != found.side or is_foreign


def _refuse_rows_amid_words(lines: Lines) -> None:
    """Such lines would each be passed over as a title, and the grid lost."""
    found = _rows_by(lines, cell_text.row_amid_words)
    if found.agreeing == 1 and all(cell_text.is_prose(row.text) for row in found.rows[:2]):
        number, words = lines.number, re.findall(r"[^\W\d_]{2,}|$", found.rows[0].text)[0]
        lines.skip(found.rows[-1].ahead + 1)
        raise LineError(number, f"the rows of this grid have words beside their cells, such as {words!r}")


def _take_labels(lines: Lines) -> Reading | None:
    """Pass over a line that numbers the columns, if just a grid follows. Its rows may be numbered too."""
    labels = [cell for cell in cell_text.split(lines.text() or "") if not cell_text.is_blank(cell)]
    side = len(labels)
    if side not in SIDES or labels not in ([str(place + first) for place in range(side)] for first in (0, 1)):
        return None
    following = [cell_text.split(text) for _, text in lines.content(side + 2)][1:]
    rows = list(takewhile(lambda row: len(row) in (side, side + 1), following))
    if len(rows) != side:
        return None
    lines.skip(1)
    is_numbered = [row[0] for row in rows if len(row) == side + 1] == labels
    return lambda text: cell_text.split(text)[is_numbered:]


def _rows_by(lines: Lines, reading: Reading) -> Rows:
    rows: list[Row] = []
    side = 0
    for ahead, text in lines.content(max(SIDES)):
        cells = reading(text) or []
        if not cells and (cell_text.is_prose(text) or cell_text.whole_puzzle(text)):
            break
        if rows and any(
            _starts_paragraph(lines, ahead, side, is_gap) for is_gap in (lines.is_empty, lines.is_decoration)
        ):
            break
        rows.append(Row(ahead, text, cells))
        if len(rows) <= 3:
            lengths = [len(row.cells) for row in rows]
            side = max(lengths, key=lambda length: (length > 0, lengths.count(length)))
        if len(rows) >= max(side, 3):
            break
    return Rows(rows, side)


def _starts_paragraph(lines: Lines, ahead: int, side: int, is_gap: Callable[[int], bool]) -> bool:
    """Whether just so many rows stand between gaps from here: a grid of their own, after a short one."""
    if not is_gap(ahead - 1):
        return False
    places = takewhile(lambda place: not is_gap(place), range(ahead, ahead + 3 * side))
    texts = (lines.text(place) or "" for place in places if not lines.is_decoration(place))
    rows = takewhile(lambda text: not cell_text.is_prose(text) or len(cell_text.split(text)) == side, texts)
    return len(list(rows)) == side
