"""HoDoKu's line: `:technique:digits:cells:removed candidates:...`. The later fields are the technique's answer."""

import re

from clew.errors import InputError
from clew.problems.sudoku.grid import NO_CANDIDATE

LINE = re.compile(r"\s*:[\w-]*:[^:]*:((?:\+?[0-9.]){81}):([^:]*)")
DIGITS = "123456789"


def cells_of(text: str) -> list[str] | None:
    """Each cell's candidates, if this is such a line. A plus marks a digit that the player placed."""
    if not (found := LINE.match(text)):
        return None
    cells = [DIGITS if sign in ".0" else sign for sign in found[1].replace("+", "")]
    for removed in found[2].split():
        if not re.fullmatch("[1-9]{3}", removed):
            raise InputError(f"in HoDoKu's line, a removed candidate is its digit, row and column, not {removed!r}")
        place = 9 * (int(removed[1]) - 1) + int(removed[2]) - 1
        cells[place] = cells[place].replace(removed[0], "")
    return [cell or NO_CANDIDATE for cell in cells]
