"""From the text of one line to its cells."""

import re
from collections.abc import Sequence
from functools import lru_cache

from clew.problems.sudoku.grid import FROM_ZERO, NO_CANDIDATE
from clew.problems.sudoku.shape import SIDE_OF_CELLS, SIDES

BARS = re.compile(r"[|!│┃║]")
GAPS = re.compile(r"[\s,;/|!│┃║\[\]{}()\"']+")
FIELD_ENDS = re.compile(r"[\s,;:|#\"'=<>()\[\]]+")
WORD = re.compile(r"[A-Za-z][a-z]{2}")
AS_FLOAT = re.compile(r"(?<![\w.])(\d\d?\.0+|\d(\.\d+)?[eE]\+0[01])(?![\w.])")  # as NumPy and pandas write a digit
CODE = re.compile(r"^\s*(\w+\s*=\s*)?((np\.|numpy\.)?array)?(?=[(\[]+)|,\s*dtype=\w+\)$")  # around a list in a program
DELIMITERS = ",;\t"
MARK_SIDES = {side**3: side for side in (9, 16)}
# A word, a number or a date, which may be just as long as a row.
DATE = r"(19|20)\d\d-\d\d-\d\d|\d\d\.\d\d\.(19|20)\d\d|\d\d?/\d\d?/\d{4}"
HEADING = re.compile(rf"\s*(\(\d{{1,5}}\)|[A-WYZ][a-z]{{2,28}}|N[or]\.? ?\d{{1,5}}|{DATE})[\s,;]*")
LINK = re.compile(r"https?://[^\s\"'<>,;]+")
# A link that carries a puzzle in a code such as base 64.
LOADED_LINK = re.compile(r"\s*https?://[^\s?#]*+[?#](\w+=)?(?=[^\s&]*\d)(?=[^\s&]*[A-Z])[^\s&=]{16}\S*\s*")
RUN = re.compile(r"[\d._][\d._ ,|]*")
LONGEST_WORD = 30


def is_blank(cell: str) -> bool:
    return not cell.strip("._")


def is_other_blank(cell: str) -> bool:
    """Whether it is a blank in a grid that has none of the usual ones."""
    return cell == "-1" or (bool(cell) and not (cell.strip("xX") and cell.strip("-")))


def _is_ascending(marks: str) -> bool:
    return list(marks) == sorted(set(marks))


def could_be(cell: str, side: int) -> bool:
    if is_blank(cell) or cell == NO_CANDIDATE or (cell.isascii() and cell.isdigit()):
        return True
    return side > 9 and cell.isascii() and cell.isalnum() and (cell.isupper() or _is_ascending(cell))


def _plausible(cells: Sequence[str], side: int) -> bool:
    """A typo or two leave a line recognisable, so that the message can name them."""
    return 3 * sum(could_be(cell, side) for cell in cells) >= 2 * len(cells)


@lru_cache(256)  # a line is looked at under several readings; no caller changes the list
def split(text: str) -> list[str]:
    """The cells of a row, or of a whole puzzle, whether run together, separated, or run together in groups."""
    text = AS_FLOAT.sub(_whole, CODE.sub("", text))
    words = [word for word in GAPS.split(text) if word]
    if "[" in text and all(re.fullmatch(r"-?\d\d?\.", word) for word in words):  # as NumPy prints floats
        return [word[:-1] for word in words]
    delimiter = next((sign for sign in DELIMITERS if sign in text), None)
    if (delimiter and len(words) not in (*SIDES, *SIDE_OF_CELLS)) or (delimiter and has_empty_field(text, delimiter)):
        fields = [field.strip(' "') or "." for field in text.split(delimiter)]
        if len(fields) in (*SIDES, *SIDE_OF_CELLS) and not any(map(GAPS.search, fields)):
            return fields
    joined = "".join(words)
    if len(words) == 1 or (len(set(map(len, words))) == 1 and _are_groups(words, joined)):
        return list(joined)
    return words


def _whole(number: re.Match[str]) -> str:
    return f"{float(number[0]):g}"


def has_empty_field(text: str, delimiter: str) -> bool:
    fields = [field.strip(' "') for field in text.split(delimiter)]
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
    has_words = any(WORD.match(word) and not _is_ascending(word) for word in GAPS.split(text)) and bool(
        GAPS.search(text)
    )
    is_title = HEADING.fullmatch(text) or (has_words and 2 * sum(map(str.isdigit, cells)) < len(cells))
    return cells if len(cells) in SIDES and not is_title and _plausible(cells, len(cells)) else None


def row_of_any_signs(text: str) -> list[str] | None:
    """A row whose blanks or digits are unusual. It can be told from a word only by the rows around it."""
    cells = split(text)
    are_signs = all(len(cell) == 1 or cell.isdigit() or is_other_blank(cell) for cell in cells)
    return cells if len(cells) in SIDES and are_signs and not HEADING.fullmatch(text) else None


def row_amid_words(text: str) -> list[str] | None:
    return next((run for run in map(split, RUN.findall(text)) if len(run) in SIDES[1:]), None)


def row_in_closed_frame(text: str) -> list[str] | None:
    """As `row_by_position`, for a frame whose indent is just as wide as a box."""
    return row_by_position(text.strip()) if _is_closed(text) else None


def row_by_position(text: str) -> list[str] | None:
    """A framed row in which a blank is just a space."""
    boxes = _between_bars(text)
    if len(boxes) < 2:
        return None
    width = max(map(len, boxes[1:]), default=0)
    if len(boxes) in SIDES and width in (1, 3):  # a bar after every cell
        cells = [box.strip() or "." for box in boxes]
        return cells if _plausible(cells, len(cells)) else None
    boxes = [boxes[0].rjust(width), *(box.ljust(width) for box in boxes[1:])]
    for first, pitch in ((1, 2), (1, 3), (0, 1)):
        cells = [sign for box in boxes for sign in box[first::pitch]]
        is_wide_enough = len(cells) >= len(boxes) * (2 if pitch > 1 else len(boxes))
        holds_all = "".join(cells).replace(" ", "") == "".join(boxes).replace(" ", "")
        if is_wide_enough and holds_all and len(cells) in SIDES and len(set(map(len, boxes))) == 1:
            cells = [cell.strip() or "." for cell in cells]
            if _plausible(cells, len(cells)):
                return cells
    return None


def boxes_across(rows: list[str]) -> int:
    """As the bars of a grid draw them."""
    return len(_between_bars(rows[0].strip() if all(map(_is_closed, rows)) else rows[0]))


def _is_closed(text: str) -> bool:
    boxes = BARS.split(text.strip())
    return len(boxes) > 2 and not boxes[0] and not boxes[-1]


def _between_bars(text: str) -> list[str]:
    boxes = BARS.split(text)
    is_closed = len(boxes) > 2 and not boxes[0].strip() and not boxes[-1].strip() and len(boxes[0]) != len(boxes[1])
    return boxes[1:-1] if is_closed else boxes


def _fields(text: str) -> list[str]:
    """A link holds a puzzle as one part of its path or its query."""
    text = LINK.sub(
        lambda link: " ".join(part for part in re.split(r"[/?&=#]", link[0]) if len(part) >= 36) or "link", text
    )
    return [piece for piece in FIELD_ENDS.split(text) if piece]


def _has_blanks(field: str) -> bool:
    """Whether this is a puzzle, and not a solution or some other text."""
    side = SIDE_OF_CELLS.get(len(field), 0)
    if side > 9:
        return any(blank in field for blank in "._-") or field.count("0") > side or field.upper().count("X") > side
    return bool(side and re.fullmatch(rf"[1-{side}]*+[0._xX-][0-{side}._xX-]*", field))


def _has_one_strange_blank(cells: Sequence[str], side: int) -> bool:
    """In a 4x4 puzzle, only the likely signs count, since a title may be as long."""
    strange = [cell for cell in cells if not could_be(cell, side)]
    is_likely = side > 4 or (set(strange) <= set("xX*?-") | {"-1"} and len(cells) - len(strange) >= 3)
    return len(set(strange)) == 1 and len(strange) < len(cells) and is_likely


def whole_puzzle(text: str) -> list[str] | None:
    """The cells of a line that holds a puzzle, perhaps with a name, a rating or a solution beside it."""
    fields = _fields(text)
    field = max(fields, key=lambda candidate: (len(candidate), _has_blanks(candidate)), default="")
    if side := MARK_SIDES.get(len(field)):
        return [field[start : start + side].replace(".", "") or NO_CANDIDATE for start in range(0, len(field), side)]
    side = SIDE_OF_CELLS.get(len(field))
    is_pencil_marks = side == 4 and len(fields) in (16, 256)
    if side and not is_pencil_marks and (_is_puzzle(field, side) or (side >= 9 and len(set(field)) > 4)):
        return list(field)
    cells = split(text)
    side = SIDE_OF_CELLS.get(len(cells))
    return cells if side and _is_puzzle(cells, side) else None


def _is_puzzle(cells: Sequence[str], side: int) -> bool:
    return _plausible(cells, side) or _has_one_strange_blank(cells, side)


def likeliest_cells(text: str) -> list[str]:
    """Of a line that is no puzzle, to say what is wrong with it."""
    fields = _fields(text)
    longest = max(fields, key=len, default="")
    return max([split(text), fields, list(longest)], key=len)


def counted(cells: list[str], side: int) -> str:
    """How many cells there are, and the first that may not have been meant as one."""
    strange = next((cell for cell in cells if not (could_be(cell, side) or is_other_blank(cell))), None)
    return f"{len(cells)} cell{'s' * (len(cells) != 1)}" + (f", counting {strange[:12]!r}" if strange else "")


def has_several_puzzles(text: str, cells: int) -> bool:
    """Beside a puzzle of so many cells. A second grid on the line is a solution only if it is full."""
    fields = _fields(text)
    if cells not in map(len, fields):
        return False
    return sum(_has_blanks(field) and (len(field) == cells or field.count(".") > 1) for field in fields) > 1


def is_prose(text: str) -> bool:
    signs = GAPS.sub("", text)
    has_few_cells = 2 * sum(sign in "._0123456789" for sign in signs) < len(signs)
    is_short = max(map(len, GAPS.split(text))) < LONGEST_WORD
    is_header = bool(HEADING.fullmatch(text)) or all(
        len(word) > 1 and word[0].isalpha() for word in GAPS.split(text) if word
    )
    return is_short and not LOADED_LINK.fullmatch(text) and (is_header or has_few_cells or bool(WORD.search(text)))
