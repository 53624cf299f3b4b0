"""Text as rows of integers that remember their lines."""

import re
from dataclasses import dataclass
from decimal import Decimal

from clew.errors import InputError, LineError
from clew.text import HASH_COMMENT

WORD = re.compile(r"""[^\s,;|"'()\[\]{}]+""")
NUMBER = re.compile(r"[-+]?[0-9]{1,18}(?:\.0+)?|[0-9](?:\.[0-9]{1,20})?[eE]\+?0?[0-3]")
COMMENT = re.compile(f"{HASH_COMMENT}|//")


@dataclass(frozen=True)
class Row:
    line: int
    words: tuple[str, ...]

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(int(Decimal(word)) for word in self.words)

    def fault(self, message: str) -> LineError:
        return LineError(self.line, message)


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    titles: list[str]  # the text and comments above the data
    skipped: list[Row]  # every line of words, above or below


def parse_table(text: str) -> Table:
    """Any separator will do. Comments, blank lines, and lines of words above or below the data are skipped."""
    rows: list[Row] = []
    titles: list[str] = []
    skipped: list[Row] = []
    note: Row | None = None
    for line, content in enumerate(text.split("\n"), 1):
        row = Row(line, tuple(WORD.findall(COMMENT.split(content)[0])))
        others = [word for word in row.words if not (NUMBER.fullmatch(word) and Decimal(word) % 1 == 0)]
        numeric = len(row.words) - len(others)
        if not numeric or (others and (numeric < 2 or numeric <= len(others))):
            skipped += [row] if row.words else []
            if len(rows) < 2:
                titles.append(content)
            elif row.words:
                note = note or row
        elif others:
            raise row.fault(f"{others[0][:30]!r} is not a whole number")
        elif note:
            raise note.fault(f"expected numbers, not {' '.join(note.words)[:40]!r}")
        else:
            rows.append(row)
    if not rows:
        raise InputError(
            "the file is empty" if not text.strip() else "there is no puzzle or board here in a known format"
        )
    return Table(rows, titles, skipped)


def check_widths(rows: list[Row], widths: tuple[int, ...], what: str) -> None:
    for row in rows:
        if len(row.words) not in widths:
            cut = "; is the file cut off?" if row is rows[-1] and len(row.words) < max(widths) else ""
            raise row.fault(f"expected {what}, but there are {len(row.words)} numbers{cut}")


def check_count(rows: list[Row], header: Row, expected: int, what: str) -> None:
    if len(rows) < expected:
        last = rows[-1] if rows else header
        raise last.fault(f"{what} needs {expected} pieces, but the file ends after {len(rows)}; is it cut off?")
    if len(rows) > expected:
        raise rows[expected].fault(f"{what} needs {expected} pieces, but there are {len(rows)}")
