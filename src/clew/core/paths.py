"""Paths whose options are objects. Those belong to a search's own copy of the problem, which goes on changing."""

import copy
from collections import deque
from functools import cached_property
from typing import Any

import numpy as np

from clew.core.copying import ATOMS, counterpart, detached, originals, own_attributes
from clew.core.names import CONSTANTS, is_constant

CHANGING = (list, deque, dict, set, bytearray, np.ndarray)
DEEPEST = 3  # an option, its attributes, and what a container among those holds


class OwnPaths:
    """Of one copy of a problem."""

    def __init__(self, original: Any, copies: dict[int, Any]) -> None:
        self._original, self._copies = original, copies

    @cached_property
    def _originals(self) -> dict[int, Any]:
        return originals(self._original, self._copies)

    def inward(self, path: tuple[Any, ...]) -> tuple[Any, ...]:
        """With the copy's objects in place of the original's."""
        return tuple(counterpart(option, self._copies) for option in path)

    def outward(self, path: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(
            self.outward(option) if type(option) is tuple else self._originals.get(id(option), option)
            for option in path
        )

    def kept(self, path: tuple[Any, ...]) -> tuple[Any, ...]:
        """As a solution, which later moves must not change. Options that no hook has touched stay the same objects."""
        if ATOMS.issuperset(map(type, path)) or is_constant(path):
            return path
        if any(map(self._has_changed, path)):
            return detached(path)  # type: ignore[no-any-return]
        return tuple(map(self._unless_part, path))

    def _unless_part(self, option: Any) -> Any:
        """One that a hook made may yet be changed back. An object that is known by its identity must keep that."""
        is_value = type(option).__hash__ is None
        return copy.copy(option) if is_value and id(option) not in self._originals else option

    def _has_changed(self, option: Any) -> bool:
        if isinstance(option, tuple):
            return any(map(self._has_changed, option))
        return id(option) in self._originals and self._differs(self._originals[id(option)], option, DEEPEST)

    def _differs(self, old: Any, new: Any, depth: int) -> bool:
        if old is new or isinstance(old, CONSTANTS):
            return old is not new and (type(old) is not type(new) or bool(old != new))
        if type(old) is not type(new):
            return True
        if depth < DEEPEST and not isinstance(old, (*CHANGING, tuple, frozenset)):  # a link to another object
            return self._copies.get(id(old), new) is not new
        if isinstance(old, np.ndarray) and not old.dtype.hasobject:
            return bool(old.tobytes() != new.tobytes())
        if isinstance(old, set | frozenset):
            return bool(set(self.inward(tuple(old))) != new)
        olds, news = map(_members, (old, new))
        return len(olds) != len(news) or (depth > 0 and any(map(self._differs, olds, news, [depth - 1] * len(olds))))


def _members(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, (*CHANGING, tuple)):
        return list(value)
    return _members(own_attributes(value)) if hasattr(value, "__dict__") or hasattr(value, "__slots__") else []
