"""Knuth's DLX text: a line of items, then an option on each line."""

import re

from clew.errors import InputError, LineError, located
from clew.files import StrPath, read_text, source_name
from clew.problems.cover.model import Cover, OptionError

SIZE_LIMIT = 2**27


def read(path: StrPath) -> Cover:
    text = read_text(path, SIZE_LIMIT)
    with located(source_name(path)):
        return parse(text)


def parse(text: str) -> Cover:
    lines = [(number, it) for number, it in enumerate(text.split("\n"), 1) if it.strip() and it.lstrip()[0] != "|"]
    if not lines:
        raise InputError("there is no line of items")
    (first, header), *rest = lines
    primary, *secondary = (it.split() for it in re.split(r"(?<!\S)\|(?!\S)", header))
    if len(secondary) > 1:
        raise LineError(first, "the line of items has a second |")
    for name in (it for part in (primary, *secondary) for it in part if "|" in it or ":" in it or not it.isprintable()):
        raise LineError(first, f"an item's name can't hold |, : or a control character, as {name!r} does")
    try:
        return Cover([it.split() for _, it in rest], primary, secondary[0] if secondary else ())
    except OptionError as error:
        hint = f" (line {first} is read as the items; a title must start with |)" if error.option == 0 else ""
        raise LineError(rest[error.option][0], error.cause + hint * ("neither" in error.cause)) from None
    except InputError as error:
        raise LineError(first, str(error)) from None
