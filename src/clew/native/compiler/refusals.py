"""Why a function can't be compiled, and what to do about it."""

import re
from types import CodeType
from typing import Any

STATE_RULE = "keep the state in ints, floats, bools and NumPy arrays"
FIXES = {
    "a list": "make it a NumPy array, such as np.array(values) or np.zeros(size, int)",
    "a set": "use a NumPy array of bools, or the bits of an int",
    "a dict": "number its keys and use a NumPy array",
    "a str": "turn the text into an array of integers in __init__",
    "a property": "assign the attribute behind it",
    "a function": "make it a method, or a plain function with no decorator",
    "a class method": "make it an ordinary method",
    "the problem's own state": "use a method, and reach the state through self",
    "print": "remove it, or pass compiled=False while you debug",
    "a source of random numbers": "draw the numbers into an array in __init__, or pass shuffle=True",
    "an integer beyond 64 bits": "split it over a NumPy array",
}

# What Numba says, and what it means.
COMMON = {
    "yield in a closure": ("a generator expression can't be compiled", "write a loop, or put it in [brackets]"),
    "unify return type": ("it returns values of different types", "return the same kind every time"),
    "exception_match|Exception matching": ("only `except Exception` can be compiled", "test before you act"),
    r">>> getitem\(Tuple": ("its rows differ in length or type", "pad them into a 2-D NumPy array"),
    "missing a required|too many (positional )?arguments": (
        "a call's arguments don't fit the function",
        "check them, and avoid keyword-only parameters",
    ),
}


class Refusal(BaseException):
    """Not an Exception, so that Numba lets it through instead of wrapping it in pages of context."""

    def __init__(self, filename: str, line: int, cause: str, fix: str) -> None:
        self.filename, self.line, self.cause, self.fix = filename, line, cause, fix


def unusable(place: Any, name: str, what: str) -> Refusal:
    cause = "compiled code can't print" if what == "print" else f"{name} is {what}"
    return Refusal(place.filename, place.line, cause, FIXES.get(what, STATE_RULE))


def unset(place: Any, name: str) -> Refusal:
    cause = f"self.{name} is not a number or an array when the search starts"
    return Refusal(place.filename, place.line, cause, "give it such a value in __init__")


def rebound(place: Any, name: str) -> Refusal:
    cause = f"self.{name} is replaced by another array"
    return Refusal(place.filename, place.line, cause, f"write into it instead: self.{name}[:] = ...")


def unchecked(place: Any, what: str, fix: str) -> Refusal:
    return Refusal(place.filename, place.line, f"compiled code can't check the bounds of {what}", fix)


def not_integers(code: CodeType, returned: Any, fix: str) -> Refusal:
    return Refusal(code.co_filename, code.co_firstlineno, f"{code.co_name} returns {returned}", fix)


def from_numba(error: BaseException, code: CodeType) -> Refusal:
    """The gist of an error that Numba raised while it compiled `code`."""
    place = getattr(error, "loc", None)
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    line = code.co_firstlineno
    if getattr(place, "filename", None) == code.co_filename and place.line:  # type: ignore[union-attr]
        line = place.line  # type: ignore[union-attr]
    elif found := re.search(rf"{re.escape(code.co_filename)} \((\d+)", text):
        line = int(found[1])
    lines = [
        raw.strip() for raw in text.splitlines() if raw.strip() and not raw.startswith(("Failed in", "- Resolution"))
    ]
    gist = lines[0] if lines else type(error).__name__
    if call := re.search(r"^ *>>> (.*)", text, re.MULTILINE):
        gist = f"there is no native form of {call[1]}"
    fix = f"write it with loops, arithmetic and indexing, and {STATE_RULE}"
    for symptom, (cause, remedy) in COMMON.items():
        if re.search(symptom, text):
            return Refusal(code.co_filename, line, cause, remedy)
    return Refusal(code.co_filename, line, re.sub(r"#\d+", "", gist)[:200].rstrip(".:"), fix)
