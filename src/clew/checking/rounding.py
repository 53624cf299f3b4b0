"""Tells the rounding that a right undo leaves from the residue of a wrong one.

A tolerance can't: beside a total of 1e12, a forgotten 0.1 is smaller than the drift of a long search. But one choose
and its undo leave only a few units in the last place. So each is judged alone, and what is rounding is wiped away.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np

from clew.core.copying import own_attributes

FEW_ROUNDINGS, MANY_ROUNDINGS = 4, 256
DIGITS_KEPT = 0.45  # the share of its digits that a change must keep, if a large term cancelled on the way
SMALL_SHARE = 0.01  # of the change that choose made

Place = tuple[Any, ...]  # the attribute's name, then the keys that lead into it
Numbers = dict[Place, Any]


def numbers_of(problem: Any) -> Numbers:
    return {place: value.copy() if isinstance(value, np.ndarray) else value for place, _, value in _slots(problem)}


def holds_floats(problem: Any) -> bool:
    values = [part for _, _, value in _slots(problem) for part in (value if isinstance(value, tuple) else [value])]
    return any(isinstance(value, float | np.floating | np.ndarray) for value in values)


def wipe_rounding(problem: Any, before: Numbers, during: Numbers) -> set[str]:
    """After an undo, restore each float that is off by rounding. Returns the attributes that are off by more."""
    leaks = set()
    for place, holder, value in list(_slots(problem)):
        if place in before and (wiped := _wiped(before[place], during.get(place, value), value)) is not value:
            if isinstance(value, np.ndarray):
                value[...] = wiped
            elif isinstance(holder, list | dict | deque):
                holder[place[-1]] = wiped
            else:
                object.__setattr__(holder, place[-1], wiped)
            value = wiped
        if place in before and not _is_equal(before[place], value):
            leaks.add(place[0])
    return leaks


def _slots(problem: Any) -> Iterator[tuple[Place, Any, Any]]:
    """Each number, tuple and writable array of floats, with its place and what holds it."""
    pending: deque[tuple[Place, Any]] = deque([((), problem)])
    seen = {id(problem)}
    while pending:
        place, holder = pending.popleft()
        for key, value in _items(holder):
            is_floats = isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.flags.writeable
            if is_floats or isinstance(value, Real | tuple):
                yield (*place, key), holder, value
            elif id(value) not in seen and not callable(value):
                seen.add(id(value))
                pending.append(((*place, key), value))


def _items(holder: Any) -> list[tuple[Any, Any]]:
    if isinstance(holder, list | deque | dict):
        return list(holder.items() if isinstance(holder, dict) else enumerate(holder))
    with suppress(TypeError):
        return [] if isinstance(holder, type(np)) else list(own_attributes(holder).items())
    return []


def _wiped(before: Any, during: Any, after: Any) -> Any:
    if isinstance(after, tuple):
        if not all(isinstance(value, tuple) and len(value) == len(after) for value in (before, during)):
            return after
        parts = list(map(_wiped, before, during, after))
        return after if all(a is b for a, b in zip(parts, after, strict=True)) else tuple.__new__(type(after), parts)
    if not isinstance(after, float | np.floating | np.ndarray) or _is_equal(before, after):
        return after
    with suppress(TypeError, ValueError, OverflowError), np.errstate(all="ignore"):
        epsilon = np.finfo(np.asarray(after).dtype).eps
        unit, change = epsilon * np.maximum(abs(before), abs(during)), abs(during - before)
        plausible = np.minimum(SMALL_SHARE * change, MANY_ROUNDINGS * unit + epsilon**DIGITS_KEPT * change)
        are_exact = (before % 1 == 0) & (during % 1 == 0) & (after % 1 == 0) & (unit < 1)  # whole numbers don't round
        is_rounding = (abs(after - before) <= np.maximum(FEW_ROUNDINGS * unit, plausible)) & np.logical_not(are_exact)
        return (
            np.where(is_rounding, before, after) if isinstance(after, np.ndarray) else before if is_rounding else after
        )
    return after


def _is_equal(first: Any, second: Any) -> bool:
    with suppress(TypeError, ValueError):
        return bool(np.array_equal(first, second) if isinstance(second, np.ndarray) else first == second)
    return False
