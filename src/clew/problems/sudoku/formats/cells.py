"""From the text of one line to its cells, and from cells to a grid."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from clew.errors import InputError, LineError
from clew.problems.sudoku.grid import FROM_ZERO, LETTERS, Grid, Symbols, usual_symbols
from clew.problems.sudoku.shape import SIDE_OF_CELLS, SIDES, Box, shape_of

BARS = re.compile(r"[|│┃║]")
GAPS = re.compile(r"[\s,;/|│┃║\[\]{}()\"']+")
FIELD_ENDS = re.compile(r"[\s,;:|#\"']+")
WORD = re.compile(r"[A-Za-z][a-z]{2}")
AS_FLOAT = re.compile(r"(?<![\w.])(\d\d?\.0+|\d(\.\d+)?[eE]\+0[01])(?![\w.])")  # as NumPy and pandas write a digit
CODE = re.compile(r"^\s*(\w+\s*=\s*)?((np\.|numpy\.)?array)?(?=[(\[]+)|,\s*dtype=\w+\)$")  # around a list in a program
DELIMITERS = ",;\t"
MARK_SIDES = {side**3: side for side in (9, 16)}
SHOWN = 12


def is_blank(cell: str) -> bool:
    return not cell.strip("._")


def _is_ascending(marks: str) -> bool:
    return list(marks) == sorted(set(marks))


def _could_be(cell: str, side: int) -> bool:
    if is_blank(cell) or (cell.isascii() and cell.isdigit()):
        return True
    return side > 9 and cell.isascii() and cell.isalnum() and (cell.isupper() or _is_ascending(cell))


def _plausible(cells: Sequence[str], side: int) -> bool:
    """A typo or two leave a line recognisable, so that the message can name them."""
    return 3 * sum(_could_be(it, side) for it in cells) >= 2 * len(cells)


def split(text: str) -> list[str]:
    """The cells of a row, or of a whole puzzle, whether run together, separated, or run together in groups."""
    text = AS_FLOAT.sub(_whole, CODE.sub("", text))
    words = [it for it in GAPS.split(text) if it]
    delimiter = next((it for it in DELIMITERS if it in text), None)
    if (delimiter and len(words) not in (*SIDES, *SIDE_OF_CELLS)) or (delimiter and has_empty_field(text, delimiter)):
        fields = [it.strip(' "') or "." for it in text.split(delimiter)]
        if len(fields) in (*SIDES, *SIDE_OF_CELLS) and not any(map(GAPS.search, fields)):
            return fields
    joined = "".join(words)
    if len(words) == 1 or (len(set(map(len, words))) == 1 and _are_groups(words, joined)):
        return list(joined)
    return words


def _whole(number: re.Match[str]) -> str:
    return f"{float(number[0]):g}"


def has_empty_field(text: str, delimiter: str) -> bool:
    fields = [it.strip(' "') for it in text.split(delimiter)]
    return not all(fields[:-1]) or (not fields[-1] and len(fields) in (9, 16, 25))


def _are_groups(words: list[str], joined: str) -> bool:
    """Whether words of one length are runs of cells, and not numbers or pencil marks."""
    count, length = len(words), len(words[0])
    if count not in SIDES and count not in SIDE_OF_CELLS:
        return length > 1 and len(joined) in (*SIDES, *SIDE_OF_CELLS)
    if length < 3 or len(joined) not in (*SIDES, *SIDE_OF_CELLS):
        return False
    return bool(set(joined) & set("._0")) or (count <= 9 and not set(joined) <= set(FROM_ZERO[1 : count + 1]))


def row_by_words(text: str) -> list[str] | None:
    cells = split(text)
    has_words = any(WORD.match(it) and not _is_ascending(it) for it in GAPS.split(text)) and bool(GAPS.search(text))
    is_title = has_words and 2 * sum(map(str.isdigit, cells)) < len(cells)
    return cells if len(cells) in SIDES and not is_title and _plausible(cells, len(cells)) else None


def row_by_position(text: str) -> list[str] | None:
    """A framed row in which a blank is just a space."""
    boxes = _between_bars(text)
    if len(boxes) < 2:
        return None
    width = max(map(len, boxes[1:]), default=0)
    if len(boxes) in SIDES and width in (1, 3):  # a bar after every cell
        cells = [it.strip() or "." for it in boxes]
        return cells if _plausible(cells, len(cells)) else None
    boxes = [boxes[0].rjust(width), *(it.ljust(width) for it in boxes[1:])]
    for first, pitch in ((1, 2), (1, 3), (0, 1)):
        cells = [it for box in boxes for it in box[first::pitch]]
        fits = len(cells) >= len(boxes) ** 2 and "".join(cells).replace(" ", "") == "".join(boxes).replace(" ", "")
        if (
            fits
            and len(cells) in SIDES
            and len(set(map(len, boxes))) == 1
            and _plausible(cells := [it.strip() or "." for it in cells], len(cells))
        ):
            return cells
    return None


def boxes_across(text: str) -> int:
    """As the bars of a row draw them."""
    return len(_between_bars(text))


def _between_bars(text: str) -> list[str]:
    boxes = BARS.split(text)
    is_closed = len(boxes) > 2 and not boxes[0].strip() and not boxes[-1].strip() and len(boxes[0]) != len(boxes[1])
    return boxes[1:-1] if is_closed else boxes


def whole_puzzle(text: str) -> list[str] | None:
    """The cells of a line that holds a puzzle, perhaps with a name before it and a rating or solution after."""
    fields = [it for it in FIELD_ENDS.split(text) if it]
    field = max(fields, key=len, default="")
    if side := MARK_SIDES.get(len(field)):
        return [field[it : it + side].replace(".", "") or "?" for it in range(0, len(field), side)]
    side = SIDE_OF_CELLS.get(len(field))
    is_pencil_marks = side == 4 and len(fields) in (16, 256)
    if side and not is_pencil_marks and (_plausible(field, side) or (side >= 9 and len(set(field)) > 4)):
        return list(field)
    cells = split(text)
    side = SIDE_OF_CELLS.get(len(cells))
    return cells if side and _plausible(cells, side) else None


def has_several_puzzles(text: str) -> bool:
    """A second grid on the line is a solution only if it is full."""
    fields = [it for it in FIELD_ENDS.split(text) if len(it) >= 36]
    return sum("." in it or it.count("0") ** 2 > len(it) for it in fields if len(it) == max(map(len, fields))) > 1


@dataclass
class Notation:
    """How a file's puzzles are to be understood. `given` are the symbols, if the user named them."""

    box: Box = None
    given: Symbols | None = None
    latest: Symbols = ()

    def grid(self, cells: list[str], lines: Sequence[int] = (), across: int = 1) -> Grid:
        """`lines` has the line of each row, if the grid takes several, and `across` the boxes that a frame shows."""
        side = SIDE_OF_CELLS[len(cells)]
        drawn = (across, side // across) if 1 < across < side and side % across == 0 else None
        shape = shape_of(side, self.box or drawn)
        cells = [it.upper() for it in cells]
        is_numbers = shape.side > 9 and any(len(it) == 2 and it.isdigit() for it in cells)
        is_numbers &= (
            all(len(it) <= 2 or is_blank(it) for it in cells)
            and sum(not it.isdigit() for it in set(cells) if not is_blank(it)) < 2
        )
        if is_numbers:
            cells = [it[1] if len(it) == 2 and it[0] == "0" else it for it in cells]
        symbols = self.symbols(cells, shape.side, is_numbers)
        masks = dict.fromkeys("._0", shape.all_digits) | {it: 1 << digit for digit, it in enumerate(symbols)}
        for place, cell in enumerate(cells):
            if cell not in masks:
                is_marks = not is_numbers and set(cell) <= set(symbols) and len(set(cell)) == len(cell)
                if not (is_blank(cell) or is_marks):
                    shown = cell if len(cell) <= SHOWN else cell[:SHOWN] + "..."
                    cause = f"{shape.cell_name(place)} is {shown!r}, but the digits are {symbols[0]} to {symbols[-1]}"
                    raise LineError(lines[place // shape.side], cause) if lines else InputError(cause)
                masks[cell] = shape.all_digits if is_blank(cell) else sum(masks[it] for it in cell)
        self.latest = symbols
        return Grid.of_candidates(shape, [masks[it] for it in cells], symbols)

    def symbols(self, cells: list[str], side: int, is_numbers: bool) -> Symbols:
        """0 is a digit if the highest of 1 to `side` is missing, and the blanks are other marks or the grid is full."""
        if self.given:
            if len(self.given) != side:
                raise InputError(f"{len(self.given)} symbols were given, and this grid is {side}x{side}")
            return self.given
        if side <= 9:
            return usual_symbols(side)
        used = {it for cell in set(cells) if not is_blank(cell) for it in ([cell] if is_numbers else cell)}
        if used - {"0"} and not any(it.isdigit() for it in used - {"0"}):
            return self.latest if len(self.latest) == side and used - {"0"} <= set(self.latest) else LETTERS[:side]
        series = tuple(map(str, range(side + 1))) if is_numbers else FROM_ZERO[: side + 1]
        has_zero_digit = "0" in used and (any(map(is_blank, cells)) or cells.count("0") == side)
        from_zero = has_zero_digit or ("0" not in used and self.latest == series[:-1])
        if from_zero and series[-1] not in used:
            return series[:-1]
        return series[1:] if used - {"0"} else usual_symbols(side)


def checked_symbols(symbols: str | None) -> Symbols | None:
    """From characters and ranges, as in "1-9A-G"."""
    if symbols is None:
        return None
    spelt = re.sub(
        r"(\w)-(\w)",
        lambda it: "".join(c for c in map(chr, range(ord(it[1]), ord(it[2]) + 1)) if c.isalnum()),
        symbols.upper(),
    )
    if len(spelt) not in SIDES or len(set(spelt)) != len(spelt) or not (spelt.isascii() and spelt.isalnum()):
        raise InputError(
            f"symbols are a different letter or figure for each digit, as in 1-9A-G or 0-F; not {symbols!r}"
        )
    return tuple(spelt)
