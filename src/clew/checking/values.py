"""Comparing and showing the values of a user's program, which may be anything."""

import math
import re
import reprlib
from collections import deque
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np

TOLERANCE = {float: 1e-9, np.float32: 1e-4}
DEEPEST = 20
MOST_PLACES = 3

_short = reprlib.Repr()
_short.maxtuple = _short.maxlist = _short.maxset = _short.maxdict = 24
_short.maxstring = _short.maxother = 120


def plain(value: Any) -> Any:
    """With NumPy's values as Python's, two levels down."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, tuple | list):
        items = [it.tolist() if isinstance(it, np.ndarray | np.generic) else it for it in value]
        return items if isinstance(value, list) else tuple(items)
    return value


def shown(value: Any) -> str:
    return _short.repr(plain(value))


def _parts(value: Any) -> dict[Any, Any] | None:
    """What a container or an object holds, by the suffix that reaches it."""
    if isinstance(value, dict):
        return {f"[{key!r}]": it for key, it in value.items()}
    if isinstance(value, list | tuple | deque):
        return {f"[{place}]": it for place, it in enumerate(value)}
    if hasattr(value, "__dict__") and not callable(value):
        return {f".{name}": it for name, it in vars(value).items()}
    return None


def differences(first: Any, second: Any, depth: int = 0) -> Iterator[tuple[str, Any, Any]]:
    """Each place where two values differ by more than rounding: its suffix, and the two parts."""
    if first is second or depth > DEEPEST or (callable(first) and callable(second)):
        return
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray) and first.shape == second.shape:
        for index in map(tuple, np.argwhere(first != second).tolist()):
            if not same(first[index], second[index]):
                yield str(list(index)), first[index], second[index]
    elif isinstance(first, float | np.floating) or isinstance(second, float | np.floating):
        if not _are_close(first, second):
            yield "", first, second
    elif (
        (ours := _parts(first)) is not None and (theirs := _parts(second)) is not None and ours.keys() == theirs.keys()
    ):
        for place, part in ours.items():
            yield from ((place + rest, a, b) for rest, a, b in differences(part, theirs[place], depth + 1))
    elif key_of(first) != key_of(second):
        yield "", first, second


def _are_close(first: Any, second: Any) -> bool:
    tolerance = TOLERANCE.get(type(first), TOLERANCE[float])
    try:
        return math.isclose(first, second, rel_tol=tolerance, abs_tol=tolerance) or (
            math.isnan(first) and math.isnan(second)
        )
    except (TypeError, OverflowError):
        return False


def same(first: Any, second: Any) -> bool:
    return next(differences(first, second), None) is None


def key_of(value: Any, depth: int = 0) -> Hashable:
    """Equal for equal values, to put in a set."""
    value = plain(value)
    if value is None or isinstance(value, int | str | range):
        return value
    if isinstance(value, float):
        return f"{value:.9g}"
    if isinstance(value, set | frozenset):
        return frozenset(key_of(it, depth + 1) for it in value)
    if depth <= DEEPEST and (parts := _parts(value)) is not None:
        return frozenset((place, key_of(it, depth + 1)) for place, it in parts.items())
    return re.sub(" at 0x[0-9a-f]+", "", repr(value))


def contrast(name: str, ours: Any, theirs: Any, wording: str) -> str:
    """`wording` joins the two sides, as in "self.used[2] is True, and should be False"."""
    places = list(differences(ours, theirs))
    told = [f"self.{name}{place} is {shown(a)}, {wording} {shown(b)}" for place, a, b in places[:MOST_PLACES]]
    return "; ".join(told) + (f"; and {len(places) - MOST_PLACES} more" if len(places) > MOST_PLACES else "") + "."
