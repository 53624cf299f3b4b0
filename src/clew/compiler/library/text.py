"""The methods of strings that searches use in their inner loops. Python does the rest, and whatever is not ASCII."""

from typing import Any

from clew.compiler.library.intrinsics import find, occurs_at, shift_letters, successor
from clew.compiler.ops.delegation import in_python
from clew.compiler.ops.table import implements

implements(str.join, str)(lambda separator, parts, /: separator.join(list(parts)))
implements(str.find, str, str)(lambda text, piece, /: find(text, piece, 0))
implements(str.startswith, str, str)(lambda text, piece, /: occurs_at(text, piece, 0))
implements(str.endswith, str, str)(lambda text, piece, /: occurs_at(text, piece, len(text) - len(piece)))
implements(str.maketrans, str, str)(lambda old, new, /: {ord(a): ord(b) for a, b in zip(old, new, strict=True)})


def _start(text: str, index: int) -> int:
    return max(index + len(text), 0) if index < 0 else min(index, len(text) + 1)


implements(str.find, str, str, int)(lambda text, piece, start, /: find(text, piece, _start(text, start)))
implements(str.startswith, str, str, int)(lambda text, piece, start, /: occurs_at(text, piece, _start(text, start)))


@implements(str.index, str, str)
def _index(text: str, piece: str, /) -> int:
    found = find(text, piece, 0)
    if found < 0:
        raise ValueError("substring not found")
    return found


@implements(str.count, str, str)
def _count(text: str, piece: str, /) -> int:
    count, found = 0, find(text, piece, 0)
    while found >= 0:
        count, found = successor(count), find(text, piece, found + max(len(piece), 1))
    return count


def _pieces(text: str, separator: str, most: int) -> list[str]:
    pieces: list[str] = []
    start = 0
    while len(pieces) != most and (found := find(text, separator, start)) >= 0:
        pieces.append(text[start:found])
        start = found + len(separator)
    pieces.append(text[start:])
    return pieces


@implements(str.split, str, str)
def _split(text: str, separator: str, /) -> list[str]:
    if not separator:
        raise ValueError("empty separator")
    return _pieces(text, separator, -1)


@implements(str.replace, str, str, str, int)
def _replace(text: str, old: str, new: str, most: int = -1, /) -> Any:
    return new.join(_pieces(text, old, most)) if old else in_python(str.replace, text, old, new, most, returns=str)


def _test(method: Any, holds: Any) -> None:
    implements(method, str)(lambda text, /: holds(text) if text.isascii() else in_python(method, text, returns=bool))


def _has_any(text: str, first: str, last: str) -> bool:
    return any(first <= letter <= last for letter in text)


_test(str.isdigit, lambda text: text != "" and all("0" <= letter <= "9" for letter in text))
_test(str.isalpha, lambda text: text != "" and all("a" <= letter <= "z" or "A" <= letter <= "Z" for letter in text))
_test(str.isalnum, lambda text: text != "" and all(letter.isalpha() or letter.isdigit() for letter in text))
_test(str.islower, lambda text: _has_any(text, "a", "z") and not _has_any(text, "A", "Z"))
_test(str.isupper, lambda text: _has_any(text, "A", "Z") and not _has_any(text, "a", "z"))


def _recase(method: Any, first: str, shift: int) -> None:
    def change(text: str, /) -> Any:
        return shift_letters(text, ord(first), shift) if text.isascii() else in_python(method, text, returns=str)

    implements(method, str)(change)


_recase(str.lower, "A", 32)
_recase(str.upper, "a", -32)
