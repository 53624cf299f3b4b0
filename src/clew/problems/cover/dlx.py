"""Knuth's DLX text: a line of items, then an option on each line. As in his DLX3, items may have multiplicities."""

import re
from collections.abc import Iterator

from clew.errors import InputError, LineError, located
from clew.files import CHUNK, StrPath, read_text, source_name
from clew.problems.cover.model import MOST_ENTRIES, Cover, OptionError
from clew.problems.cover.multiplicities import Bounds
from clew.text import brief

SIZE_LIMIT = 2**27
COMMENT = re.compile(r"(?m)^[^\S\n]*+(\||//).*")
MULTIPLICITY = re.compile(r"((?P<least>\d++):)?(?P<most>\d++)\|(?P<name>.+)")
LIKE_MULTIPLICITY = re.compile(r"[-+.(\[]?[\d:][^|]*+\|")
MOST_DIGITS = 600  # Python may be set to read no more than 640


def read(path: StrPath) -> Cover:
    """Read a `Cover` from a file in Knuth's DLX text format, or from standard input if `path` is "-".

    The first line lists the primary items, then `|` and the secondary items. Each later line is an option. Empty lines
    and lines that start with `|` or `//` are skipped. A primary item may have a multiplicity, as in `2|a` or `0:3|a`.

    Raises:
        InputError: If the file can't be read or is not in this format.
    """
    text = read_text(path, SIZE_LIMIT)
    with located(source_name(path)):
        return parse(text)


def parse(text: str) -> Cover:
    _check_size(text)
    lines = _lines(text)
    plain = {
        word.partition(":")[0] for word in next((line for _, line in _lines(text) if not _is_slashed(line)), "").split()
    }
    headers = ((number, line) for number, line in lines if not _is_slashed(line) or _names_items(line, plain, text))
    first, header = next(headers, (0, ""))
    if not header:
        raise InputError("there is no line of items")
    primary, secondary, bounds = _items(first, header)
    slashed = {name for name in (*primary, *secondary) if _is_slashed(name)}
    rest = [
        (number, line)
        for number, line in lines
        if not _is_slashed(line) or line.split()[0].partition(":")[0] in slashed
    ]
    # A dict would hide an item that is listed twice, which `Cover` refuses.
    items = dict.fromkeys(primary) | bounds if bounds and len(set(primary)) == len(primary) else primary
    try:
        return Cover([line.split() for _, line in rest], items, secondary)
    except OptionError as error:
        hint = f" (line {first} is read as the items; a title must start with |)" if error.option == 0 else ""
        raise LineError(rest[error.option][0], error.cause + hint * ("neither" in error.cause)) from None
    except InputError as error:
        raise LineError(first, str(error)) from None


def _check_size(text: str) -> None:
    """Counts the words before any list of them is made, since a word takes far more room as an object."""
    if len(text) > 2 * MOST_ENTRIES:
        words = 0
        for part in _parts(text):
            part = COMMENT.sub("", part) if "|" in part or "//" in part else part
            words += sum(len(part[start : start + CHUNK].split()) for start in range(0, len(part), CHUNK))
            if words > MOST_ENTRIES:
                raise InputError(f"the file names items more than the limit of {MOST_ENTRIES:,} times")


def _parts(text: str) -> Iterator[str]:
    """Whole lines, about a chunk at a time, without the last newline."""
    start = 0
    while (end := text.find("\n", start + CHUNK)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    lines = (line for part in _parts(text) for line in part.split("\n"))
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip() and line.lstrip()[0] != "|")


def _is_slashed(text: str) -> bool:
    """Such a line is a comment, as xcover writes them, unless an item is named so."""
    return text.lstrip().startswith("//")


def _names_items(line: str, plain: set[str], text: str) -> bool:
    """Whether a slashed line is the line of items: it has all the words of the first plain line, and its own recurs."""
    words = line.replace("|", " ").split()
    return words[0] != "//" and plain <= set(words) and text.count(words[0]) > 1


def _items(line: int, header: str) -> tuple[list[str], list[str], dict[str, Bounds]]:
    """The bar between primary and secondary items starts a word, and may touch the first secondary one."""
    primary, *rest = (section.split() for section in re.split(r"(?<!\S)\|", header))
    if len(rest) > 1:
        raise LineError(line, "the line of items has a second |")
    secondary, bounds = rest[0] if rest else [], {}
    for place, word in enumerate(primary):
        if LIKE_MULTIPLICITY.match(word):
            primary[place] = word.partition("|")[2]
            bounds[primary[place]] = _bounds(line, word)
    for word in filter(LIKE_MULTIPLICITY.match, secondary):
        raise LineError(line, f"{brief(word)!r} is a secondary item, so it takes no multiplicity")
    for name in (*primary, *secondary):
        if "|" in name or ":" in name or not name.isprintable():
            sign = next(character for character in name if character in "|:" or not character.isprintable())
            kind = repr(sign) if sign in "|:" else f"a control character, {sign!r}"
            raise LineError(line, f"an item's name can't hold {kind}, as {name!r} does")
    return primary, secondary, bounds


def _bounds(line: int, word: str) -> Bounds:
    if not (found := MULTIPLICITY.fullmatch(word)):
        form = "TIMES|name or LEAST:MOST|name"
        raise LineError(line, f"{brief(word)!r} is no multiplicity; write {form}, with whole numbers and no spaces")
    numbers = found["least"] or found["most"], found["most"]
    if max(map(len, numbers)) > MOST_DIGITS:
        raise LineError(line, f"a bound of {brief(found['name'])!r} has more than the limit of {MOST_DIGITS:,} digits")
    least, most = map(int, numbers)
    if least > most:
        raise LineError(line, f"in {brief(word)!r}, the least is above the most")
    return least, most
