"""Users' values as text."""

import re


def printable(text: str) -> str:
    return "".join(it if it.isprintable() else " " for it in text)


def stable_repr(value: object) -> str:
    """Without addresses, which differ from run to run."""
    return re.sub(" at 0x[0-9a-f]+", "", repr(value))
