"""Users' values, and figures, as text."""

import re
from collections.abc import Iterable

HASH_COMMENT = r"#(?!N/A\b|(?:DIV/0|NAME|NULL|NUM|REF|VALUE)[!?])"  # those are a spreadsheet's failed cells
LONGEST_WORD, LONGEST_MESSAGE, MOST_DIGITS = 240, 2000, 40
TIME_UNITS = ((31_557_600, "years"), (86_400, "days"), (3600, "hours"), (60, "min"))


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def listed(words: Iterable[str], joint: str = "and") -> str:
    *first, last = words
    return f"{', '.join(first)} {joint} {last}" if first else last


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def stable_repr(value: object) -> str:
    return without_addresses(repr(value))


def without_addresses(text: str) -> str:
    """They differ from run to run."""
    return re.sub(" at 0x[0-9a-fA-F]+", "", text)


def shortened(text: str, most: int) -> str:
    """With the middle left out, if it is longer."""
    return text if len(text) <= most else f"{text[: most * 2 // 3]}...{text[-(most // 3 - 3) :]}"


def brief(message: str) -> str:
    """A message quotes the user's input, which may be of any size."""
    return shortened(re.sub(r"\S+", lambda word: shortened(word[0], LONGEST_WORD), message), LONGEST_MESSAGE)


def figure(number: object) -> str:
    """A float is rounded, and so is a whole number that is too long to read. "About" says if that changed it."""
    if isinstance(number, float):
        number = float(number)  # it may be NumPy's
        rounded = round(number, 0) if 1e5 <= abs(number) < 1e15 else float(f"{number:.6g}")
        return "about " * (abs(rounded - number) > 1e-12 * abs(number)) + f"{rounded:,.15g}"
    if isinstance(number, int) and abs(number) >= 10**MOST_DIGITS:
        from decimal import Decimal  # not at the top, where it would slow every start

        return f"about {Decimal(number):.3e}"
    return f"{number:,}" if isinstance(number, int) else str(number)


def counted(number: int, noun: str) -> str:
    return f"{figure(number)} {noun}{'' if number == 1 else 's'}"


def rough(number: float) -> str:
    return f"{float(f'{number:.3g}'):,.0f}" if 100 <= number < 1e12 else f"{number:.3g}"


def duration(seconds: float) -> str:
    size, unit = next((entry for entry in TIME_UNITS if seconds >= 2 * entry[0]), (1, "s"))
    return f"{rough(float(f'{seconds / size:.2g}'))} {unit}"
