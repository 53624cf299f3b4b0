"""Comparing and showing the values of a user's program, which may be anything."""

import math
import re
from collections import Counter, deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

from clew.text import stable_repr
from clew.view.values import plain, shown

ROUNDINGS, LEAST_TOLERANCE = 1000, 1e-9
LARGEST_AMOUNT = 1e15  # anything larger stands for infinity
LAST_PLACES, MOST_PLACES = 16, 3

_tolerance = ContextVar("tolerance", default=(LEAST_TOLERANCE, 0.0))


def _parts(value: Any) -> dict[Any, Any] | None:
    """What a container or an object holds, by the suffix that reaches it."""
    if isinstance(value, dict):
        return {
            f"[{stable_repr(key)}{stable_repr(getattr(key, '__dict__', '')).strip(chr(39))}]": part
            for key, part in value.items()
        }
    if isinstance(value, list | tuple | deque):
        return {f"[{place}]": part for place, part in enumerate(value)}
    if hasattr(value, "__dict__") and not callable(value):
        return {f".{name}": part for name, part in vars(value).items()}
    return None


def _reachable(root: Any) -> Iterator[tuple[str, Any, dict[Any, Any] | None]]:
    """Each part once, nearest first: its suffix, itself, and its own parts."""
    pending, seen = deque([("", root)]), set()
    while pending:
        suffix, value = pending.popleft()
        parts = _parts(value)
        if parts is None or id(value) not in seen:
            seen.add(id(value))
            yield suffix, value, parts
            pending.extend((suffix + place, part) for place, part in (parts or {}).items())


@contextmanager
def rounding_of(problem: Any) -> Iterator[None]:
    """Floats are compared within the error that adding and subtracting this problem's largest can leave."""
    floats = [
        np.abs(value)
        for _, value, _ in _reachable(problem)
        if isinstance(value, float | np.floating) or (isinstance(value, np.ndarray) and value.dtype.kind == "f")
    ]
    largest = (
        max((float(np.max(amount, initial=0, where=amount < LARGEST_AMOUNT)) for amount in floats), default=0) or 1.0
    )
    error = ROUNDINGS * max(
        (float(np.finfo(amount.dtype).eps) for amount in floats), default=float(np.finfo(float).eps)
    )
    token = _tolerance.set((max(error, LEAST_TOLERANCE), error * largest))
    try:
        yield
    finally:
        _tolerance.reset(token)


@contextmanager
def exactly() -> Iterator[None]:
    """Floats may differ only as two orders of one sum do."""
    token = _tolerance.set((LAST_PLACES * float(np.finfo(float).eps), 0.0))
    try:
        yield
    finally:
        _tolerance.reset(token)


def differences(first: Any, second: Any) -> Iterator[tuple[str, Any, Any]]:
    """Each place where two values differ by more than rounding: its suffix, and the two parts."""
    pending, seen = deque([("", first, second)]), set()
    while pending:
        suffix, a, b = pending.popleft()
        if a is b or (callable(a) and callable(b)):
            continue
        if isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and a.shape == b.shape:
            pending.extend(
                (suffix + str(index), a[tuple(index)], b[tuple(index)]) for index in np.argwhere(a != b).tolist()
            )
        elif isinstance(a, float | np.floating) or isinstance(b, float | np.floating):
            if not _are_close(a, b):
                yield suffix, a, b
        elif (ours := _parts(a)) is not None and (theirs := _parts(b)) is not None and ours.keys() == theirs.keys():
            if (id(a), id(b)) not in seen:
                seen.add((id(a), id(b)))
                pending.extend((suffix + place, part, theirs[place]) for place, part in ours.items())
        elif key_of(a) != key_of(b):
            yield suffix, a, b


def _are_close(first: Any, second: Any) -> bool:
    relative, absolute = _tolerance.get()
    try:
        is_close = math.isclose(first, second, rel_tol=relative, abs_tol=absolute)
        return is_close or (math.isnan(first) and math.isnan(second))
    except (TypeError, OverflowError):
        return False


def same(first: Any, second: Any) -> bool:
    return next(differences(first, second), None) is None


def key_of(value: Any, in_any_order: bool = False) -> Hashable:
    """Equal for equal values, to put in a set."""
    value = plain(value)
    if value is None or isinstance(value, int | str | range):
        return value
    if type(value) in (tuple, list) and not in_any_order and all(type(member) is int for member in value):
        return tuple(value)
    leaves = (
        (re.sub(r"\[\d+]", "[]", at) if in_any_order else at, _leaf(part))
        for at, part, parts in _reachable(value)
        if not parts
    )
    return frozenset(Counter(leaves).items())


def _leaf(value: Any) -> Hashable:
    if isinstance(value, np.ndarray):
        return key_of(value)
    if isinstance(value, set | frozenset):
        return frozenset(stable_repr(member) if hasattr(member, "__dict__") else key_of(member) for member in value)
    value = plain(value)
    return f"{value:.9g}" if isinstance(value, float) else stable_repr(value)


def contrast(name: str, ours: Any, theirs: Any, wording: str) -> str:
    """`wording` joins the two sides, as in "self.used[2] is True, and should be False"."""
    places = list(differences(ours, theirs))
    told = [f"self.{name}{place} is {shown(a)}, {wording} {shown(b)}" for place, a, b in places[:MOST_PLACES]]
    return "; ".join(told) + (f"; and {len(places) - MOST_PLACES} more" if len(places) > MOST_PLACES else "") + "."
